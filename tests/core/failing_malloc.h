/* Stands in for malloc and its kin in a test program, and fails one of the calls that Weft makes.
 */
#ifndef WEFT_TEST_FAILING_MALLOC_H
#define WEFT_TEST_FAILING_MALLOC_H

#include <stdint.h>

/* Starts counting anew. The call with this number, from 1, fails; with 0 none does. */
void malloc_fail_at(uint64_t call);
uint64_t malloc_calls(void);

#endif

/* The tables of the test modules. `weft describe` says what each module computes. */
#ifndef WEFT_TESTMODULES_H
#define WEFT_TESTMODULES_H

#include <weft/table.h>

#define TEST_VALUE_COLUMNS(X) X(uint64_t, value)
WEFT_TABLE(test_values, TEST_VALUE_COLUMNS);

#define TEST_HIT_COLUMNS(X) X(uint64_t, value) X(list(uint16_t), samples, "ADC")
WEFT_TABLE(test_hits, TEST_HIT_COLUMNS);

#endif

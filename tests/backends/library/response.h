#ifndef RESPONSE_H
#define RESPONSE_H

#include <weft/kernel.h>

enum { RESPONSE_BRANCHES = 3 };

/* A piecewise function that tells which of its branches it took. */
WEFT_LIBRARY_FUNCTION double response(double x, uint32_t *branch);

#endif

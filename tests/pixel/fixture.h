/* What the pixel tests share. */
#ifndef PIXEL_TEST_FIXTURE_H
#define PIXEL_TEST_FIXTURE_H

#include "support.h"

#include <detector.h>
#include <hits.h>
#include <random.h>
#include <weft/harness.h>

/* A registry of the built-in types, for a whole test program. */
int fixture_set_up(void **state);
int fixture_tear_down(void **state);
weft_registry *fixture_registry(void);

/* Zeroed memory that lasts until fixture_free_all(), which is a test's teardown. */
#define fixture_new(pointer, count) ((pointer) = fixture_memory((count) * sizeof *(pointer)))
void *fixture_memory(size_t bytes);
int fixture_free_all(void **state);

/* Synthetic conditions, in such memory. */
pixel_bytes fixture_cabling(void);
pixel_bytes fixture_gains(void);

/* A path at which to read these bytes, until the next call. */
const char *fixture_file(pixel_bytes bytes);

/* The ways in which the backend under test can run a type: on cpu, its host implementation at each
 * tuning, and its device kernels too. Returns null after the last. Destroy each before the next. */
weft_harness *fixture_form(const char *type, uint32_t form);

/* Runs at batch sizes from 1 to all events, and calls `check` after each run. */
void fixture_run(weft_harness *harness, void (*check)(weft_harness *harness, const void *expected),
                 const void *expected);

#define assert_column(got, expected, column, rows)                                                 \
  fixture_compare(#column, (got).column, (expected).column, rows, sizeof *(got).column)
void fixture_compare(const char *name, const void *got, const void *expected, size_t rows,
                     size_t size);

#endif

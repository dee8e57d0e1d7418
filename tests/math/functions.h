/* The functions of <weft/math.h> as a table, and inputs for them. */
#ifndef FUNCTIONS_H
#define FUNCTIONS_H

#include <weft/stream.h>

/* A function of one argument ignores `y`. */
typedef struct function {
  const char *name;
  bool binary;
  float (*of_floats)(float x, float y);
  double (*of_doubles)(double x, double y);
  weft_status (*launch_floats)(weft_stream *stream, uint32_t groups, const float *x, const float *y,
                               float *out, uint32_t n);
  weft_status (*launch_doubles)(weft_stream *stream, uint32_t groups, const double *x,
                                const double *y, double *out, uint32_t n);
} function;

/* Ends with one that has no name. */
extern const function functions[];

/* Every pair of special values comes first, and takes this many inputs. */
enum { SPECIAL_VALUES = 64, SPECIAL_INPUTS = SPECIAL_VALUES * SPECIAL_VALUES };

/* The input with this index. With `floats` it holds floats. */
void input_at(const function *f, bool floats, uint64_t index, double *x, double *y);

#endif

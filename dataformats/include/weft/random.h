/* Random numbers that depend on an event's id, and never on the batch, shard or backend. The
 * generator is Philox4x32-10, which is not for cryptography.
 *
 *   weft_random random = weft_random_for(events.ids[event], seed, row);
 *   out.x[first + row] = hits.x[first + row] + 0.001f * weft_normalf(&random);
 *
 * Hooks: any, or outside a job; in kernels and in host code.
 * Threads: any, but one at a time for each sequence.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.2. */
#ifndef WEFT_RANDOM_H
#define WEFT_RANDOM_H

#include <weft/events.h>
#include <weft/kernel.h>

/* A sequence of 2^32 draws. It owns nothing, and a copy repeats it. */
typedef struct weft_random {
  uint32_t key_[2], counter_[4];
} weft_random;

typedef struct weft_random_block_ {
  uint32_t words[4];
} weft_random_block_;

/* Philox4x32-10, of Salmon, Moraes, Dror and Shaw: "Parallel random numbers: as easy as 1, 2, 3".
 */
WEFT_FUNCTION weft_random_block_ weft_philox_(weft_random in) {
  uint32_t a = in.counter_[0], b = in.counter_[1], c = in.counter_[2], d = in.counter_[3];
  for (uint32_t i = 0; i < 10; i++) {
    const uint64_t of_a = (uint64_t)a * 0xD2511F53u, of_c = (uint64_t)c * 0xCD9E8D57u;
    a = (uint32_t)(of_c >> 32) ^ b ^ (in.key_[0] + i * 0x9E3779B9u);
    b = (uint32_t)of_c;
    c = (uint32_t)(of_a >> 32) ^ d ^ (in.key_[1] + i * 0xBB67AE85u);
    d = (uint32_t)of_a;
  }
  const weft_random_block_ block = {{a, b, c, d}};
  return block;
}

/* Starts a sequence that depends on these three arguments and nothing else. A kernel gets the ids
 * from weft_get_events().
 *
 * - `stream` is any number that tells this use from all others. Two modules with the same stream
 *   draw the same numbers, so make it a parameter.
 * - `row` gives each row of an event a sequence of its own. Count it from the event's first row,
 *   never from the batch's. */
WEFT_FUNCTION weft_random weft_random_for(weft_event_id id, uint64_t stream, uint32_t row) {
  /* Event and stream do not fit in a key, so they are hashed to it and half of the counter. */
  const weft_random seed = {{(uint32_t)stream, (uint32_t)(stream >> 32)},
                            {(uint32_t)id.event, (uint32_t)(id.event >> 32), id.lumi, id.run}};
  const weft_random_block_ hash = weft_philox_(seed);
  const weft_random sequence = {{hash.words[0], hash.words[1]},
                                {0, row, hash.words[2], hash.words[3]}};
  return sequence;
}

/* Every kind of draw takes one block. */
WEFT_FUNCTION weft_random_block_ weft_draw_block_(weft_random *sequence) {
  const weft_random_block_ block = weft_philox_(*sequence);
  sequence->counter_[0]++;
  return block;
}

/* An odd multiple of 2^-24, or of 2^-53. Each step is exact, so no compiler option changes it. */
WEFT_FUNCTION float weft_unit_float_(uint32_t word) {
  return (float)(int32_t)(word >> 8 | 1) / (1 << 24);
}

WEFT_FUNCTION double weft_unit_double_(const uint32_t words[2]) {
  return (double)(int64_t)(((uint64_t)words[1] << 32 | words[0]) >> 11 | 1) /
         (double)(INT64_C(1) << 53);
}

/* Draws 64 random bits. */
WEFT_FUNCTION uint64_t weft_random_bits(weft_random *sequence) {
  const weft_random_block_ block = weft_draw_block_(sequence);
  return (uint64_t)block.words[1] << 32 | block.words[0];
}

/* Draws a float between 0 and 1, and never either. */
WEFT_FUNCTION float weft_uniformf(weft_random *sequence) {
  return weft_unit_float_(weft_draw_block_(sequence).words[1]);
}

/* Draws a double between 0 and 1, and never either. */
WEFT_FUNCTION double weft_uniform(weft_random *sequence) {
  const weft_random_block_ block = weft_draw_block_(sequence);
  return weft_unit_double_(block.words);
}

/* Like weft_normal(), but draws a float. */
WEFT_FUNCTION float weft_normalf(weft_random *sequence) {
  const weft_random_block_ block = weft_draw_block_(sequence);
  const float radius = __builtin_sqrtf(-2 * weft_logf((float)weft_unit_double_(block.words)));
  return radius * weft_cosf(6.2831853071795865f * weft_unit_float_(block.words[3]));
}

/* Draws a double from the normal distribution with mean 0 and standard deviation 1, by Box and
 * Muller's method. The tails end at 8.57. */
WEFT_FUNCTION double weft_normal(weft_random *sequence) {
  const weft_random_block_ block = weft_draw_block_(sequence);
  const double radius = __builtin_sqrt(-2 * weft_logd(weft_unit_double_(block.words)));
  return radius * weft_cos(6.2831853071795865 * weft_unit_double_(block.words + 2));
}

#endif

#include <math.h>

#include "../backends/rig.h"
#include "random_kernels.h"

enum { N = 50000, BINS = 100 };

/* The values that Philox's authors publish. */
static void the_generator_is_philox(void **state WEFT_UNUSED) {
  const struct {
    weft_random in;
    uint32_t out[4];
  } cases[] = {
      {{{0, 0}, {0, 0, 0, 0}}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
      {{{~0u, ~0u}, {~0u, ~0u, ~0u, ~0u}}, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
      {{{0xa4093822, 0x299f31d0}, {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}},
       {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
  };
  for (int i = 0; i < 3; i++) {
    const weft_random_block_ block = weft_philox_(cases[i].in);
    assert_memory_equal(block.words, cases[i].out, sizeof block.words);
  }
}

static void every_bit_of_event_stream_and_row_counts(void **state WEFT_UNUSED) {
  enum { BITS = 32 + 32 + 64 + 64 + 32 };
  uint64_t seen[BITS + 1];
  for (int bit = 0; bit <= BITS; bit++) {
    uint64_t key[4] = {0};
    key[bit / 64] = UINT64_C(1) << bit % 64; /* the last is beyond the row, and changes nothing */
    const weft_event_id id = {(uint32_t)key[0], (uint32_t)(key[0] >> 32), key[1]};
    seen[bit] = draw_each(id, key[2], (uint32_t)key[3]).bits;
    for (int other = 0; other < bit; other++) assert_true(seen[other] != seen[bit]);
  }
}

static void uniform_numbers_are_never_0_or_1(void **state WEFT_UNUSED) {
  assert_true(weft_unit_float_(0) == 0x1p-24f && weft_unit_float_(~0u) == 1 - 0x1p-24f);
  assert_true(weft_unit_double_((uint32_t[]){0, 0}) == 0x1p-53);
  assert_true(weft_unit_double_((uint32_t[]){~0u, ~0u}) == 1 - 0x1p-53);
}

/* With 99 degrees of freedom, chi^2 is outside these limits once in 30,000 samples. */
static void assert_flat(const uint32_t counts[BINS]) {
  const double mean = (double)N / BINS;
  double chi2 = 0;
  for (int i = 0; i < BINS; i++) chi2 += (counts[i] - mean) * (counts[i] - mean) / mean;
  assert_in_range((uint64_t)chi2, 50, 170);
}

static void check_distributions(const draws *all) {
  enum { KINDS = 5 };
  uint32_t alone[KINDS][BINS] = {{0}}, with_next_draw[KINDS][BINS] = {{0}},
           with_last_event[KINDS][BINS] = {{0}};
  double last[KINDS] = {0};
  for (const draws *d = all; d < all + N; d++) {
    const double flat[KINDS] = {(uint32_t)d->bits * 0x1p-32, d->uniform,
                                erfc(d->normal / M_SQRT2) / 2, d->uniformf,
                                erfc(d->normalf / M_SQRT2) / 2};
    for (int k = 0; k < KINDS; k++) {
      alone[k][(int)(flat[k] * BINS)]++;
      with_next_draw[k][(int)(flat[k] * 10) * 10 + (int)(flat[(k + 1) % KINDS] * 10)]++;
      with_last_event[k][(int)(flat[k] * 10) * 10 + (int)(last[k] * 10)]++;
      last[k] = flat[k];
    }
  }
  for (int k = 0; k < KINDS; k++) {
    assert_flat(alone[k]);
    assert_flat(with_next_draw[k]);
    assert_flat(with_last_event[k]);
  }
}

static void kernels_draw_the_hosts_numbers_and_they_are_random(void **state WEFT_UNUSED) {
  static weft_event_id ids[N];
  static draws wanted[N];
  for (uint32_t i = 0; i < N; i++) {
    ids[i] = (weft_event_id){1, 1 + i / 3000, i / 3};
    wanted[i] = draw_each(ids[i], 7, i % 3);
  }
  rig r = rig_open(1);
  draws *out = new_block(r.memory, sizeof wanted);
  assert_ok(WEFT_LAUNCH(r.stream, draw_for_events, 9, rig_upload(&r, ids, sizeof ids), out, N));
  const draws *got = rig_download(&r, out, sizeof wanted);
  assert_memory_equal(got, wanted, sizeof wanted);
  check_distributions(got);
  weft_backend_close(r.backend);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_generator_is_philox),
      cmocka_unit_test(every_bit_of_event_stream_and_row_counts),
      cmocka_unit_test(uniform_numbers_are_never_0_or_1),
      cmocka_unit_test(kernels_draw_the_hosts_numbers_and_they_are_random),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A CPU loses most of its time to branches that it cannot predict, so this has few. Each module is
 * drawn on an image; each digi takes a neighbour there as its parent, which leaves few trees to be
 * joined; and clusters are numbered and summed in one pass, a few modules at a time. */
#include "serial.h"

#include "calibrate.h"

enum {
  STRIDE = PIXEL_ROWS + 2, /* the image has a blank border */
  CELLS = (PIXEL_COLS + 1) * STRIDE,
  STRETCH = 512,          /* digis at a time, to stay in the first-level cache */
  OUTSIDE = PIXEL_MODULES /* stands for any module beyond the last */
};

#define UNNUMBERED UINT32_MAX

typedef struct clusterer {
  pixel_cluster_input input;
  pixel_members_out members;
  pixel_clusters_out clusters;
  uint32_t event_at, at; /* the event's first cluster, and its next */

  /* A cell holds 1 + the place of its last digi, where places run through the batch module by
   * module. What earlier modules left is thus told by its value, and never cleared. */
  uint32_t *image;

  uint32_t *ends; /* where each module's places end, in the order of the modules' turns */
  /* These have room for the largest event. */
  uint32_t *order, *parents, *roots, *numbers;
  pixel_sums *sums;
} clusterer;

/* Consecutive digis, among which are all digis of their modules. */
typedef struct stretch {
  uint32_t begin, count;
  const uint32_t *order; /* the digi at each place, from `begin`; null if they need no sorting */
  const uint32_t *ends;
  uint32_t modules;
} stretch;

static inline uint32_t find_root(uint32_t *parents, uint32_t place) {
  while (parents[place] != place) place = parents[place] = parents[parents[place]];
  return place;
}

static inline uint32_t cell_of(const pixel_digis *digis, uint32_t digi) {
  return (digis->col[digi] + 1u) * STRIDE + digis->row[digi] + 1u;
}

static inline uint32_t digi_at(const stretch *part, uint32_t place) {
  return part->order ? part->order[place - part->begin] : place;
}

/* Draws the digis of one module, and removes all copies of a pixel that comes twice. */
static inline void draw(clusterer *self, const stretch *part, uint32_t begin, uint32_t end) {
  const pixel_digis digis = self->input.digis;
  uint16_t *charges = self->members.charge;
  uint32_t *image = self->image;
  bool repeats = false;
  for (uint32_t place = begin; place < end; place++) {
    const uint32_t digi = digi_at(part, place);
    if (!charges[digi]) continue;
    uint32_t *cell = &image[cell_of(&digis, digi)];
    if (*cell > begin) {
      charges[digi] = charges[digi_at(part, *cell - 1)] = 0;
      repeats = true;
    }
    *cell = place + 1;
  }
  for (uint32_t place = begin; repeats && place < end; place++) {
    const uint32_t digi = digi_at(part, place);
    if (!charges[digi] && digis.row[digi] < PIXEL_ROWS && digis.col[digi] < PIXEL_COLS)
      image[cell_of(&digis, digi)] = 0;
  }
}

static inline uint32_t larger(uint32_t a, uint32_t b) {
  return a > b ? a : b;
}

/* Gives each digi of a drawn module a parent among the four neighbours that precede it by column
 * and row. Those touch each other, but for one case, in which the pair is added to `pairs`. */
static inline uint32_t *adopt(clusterer *self, const stretch *part, uint32_t begin, uint32_t end,
                              uint32_t *pairs) {
  const pixel_digis digis = self->input.digis;
  const uint16_t *charges = self->members.charge;
  const uint32_t *image = self->image, first = part->begin;
  uint32_t *parents = self->parents;
  for (uint32_t place = begin; place < end; place++) {
    const uint32_t digi = digi_at(part, place);
    if (!charges[digi]) {
      parents[place - first] = place - first;
      continue;
    }
    const uint32_t *cell = &image[cell_of(&digis, digi)];
    const uint32_t below = larger(cell[-1], cell[-STRIDE - 1]);
    const uint32_t beside = cell[-STRIDE], above = cell[-STRIDE + 1];
    const uint32_t any = larger(larger(below, above), beside);
    parents[place - first] = (any > begin ? any - 1 : place) - first;
    pairs[0] = below - 1 - first;
    pairs[1] = above - 1 - first;
    pairs += 2 * ((below > begin) & (above > begin) & (beside <= begin));
  }
  return pairs;
}

/* Returns, for each digi of the stretch, a number below its count that stands for its cluster. */
static inline const uint32_t *connect(clusterer *self, stretch part) {
  uint32_t *parents = self->parents;
  uint32_t *pairs = (uint32_t *)self->sums, *pairs_end = pairs; /* no sums are kept yet */
  for (uint32_t i = 0, begin = part.begin; i < part.modules; begin = part.ends[i++]) {
    draw(self, &part, begin, part.ends[i]);
    pairs_end = adopt(self, &part, begin, part.ends[i], pairs_end);
  }
  for (; pairs < pairs_end; pairs += 2) {
    const uint32_t root = find_root(parents, pairs[0]);
    parents[find_root(parents, pairs[1])] = root;
  }
  /* After these jumps nearly every parent is a root, so the search below is predictable. */
  for (int pass = 0; pass < 2; pass++)
    for (uint32_t i = 0; i < part.count; i++) parents[i] = parents[parents[parents[i]]];
  for (uint32_t i = 0; i < part.count; i++) parents[i] = find_root(parents, parents[i]);
  if (!part.order) return parents;
  for (uint32_t i = 0; i < part.count; i++) self->roots[part.order[i] - part.begin] = parents[i];
  return self->roots;
}

/* Numbers all clusters by their first digi, in `members`, and sums them. Returns how many. */
static uint32_t sum_clusters(clusterer *self, uint32_t begin, uint32_t count,
                             const uint32_t *roots) {
  const pixel_digis digis = self->input.digis;
  const pixel_members_out members = self->members;
  uint32_t *numbers = self->numbers, found = 0;
  pixel_sums *sums = self->sums;
  memset(numbers, 0xFF, count * sizeof *numbers);
  for (uint32_t i = 0; i < count; i++) {
    const uint32_t known = numbers[roots[i]], number = known < found ? known : found;
    found += known == UNNUMBERED;
    members.cluster[begin + i] = (int32_t)(numbers[roots[i]] = number);
  }
  memset(sums, 0, found * sizeof *sums);
  for (uint32_t digi = begin; digi < begin + count; digi++) {
    pixel_sums *sum = &sums[members.cluster[digi]];
    pixel_sums_add(sum, members.charge[digi], digis.row[digi], digis.col[digi]);
    sum->module = digis.module[digi];
  }
  return found;
}

static void put_clusters(clusterer *self, uint32_t begin, uint32_t count, const uint32_t *roots) {
  const uint32_t found = sum_clusters(self, begin, count, roots);
  const pixel_clusters_out clusters = self->clusters;
  int32_t *rows = (int32_t *)self->numbers, *members = self->members.cluster + begin;
  uint32_t at = self->at;
  for (uint32_t i = 0; i < found; i++) {
    const pixel_sums *sums = &self->sums[i];
    const bool kept = sums->charge >= pixel_settings_of(&self->input, sums->module).threshold;
    rows[i] = kept ? (int32_t)(at - self->event_at) : -1;
    if (kept) pixel_put_cluster(&clusters, at++, sums);
  }
  for (uint32_t i = 0; i < count; i++) members[i] = rows[members[i]];
  self->at = at;
}

static inline uint32_t module_at(const clusterer *self, uint32_t digi) {
  const uint32_t module = self->input.digis.module[digi];
  return module < OUTSIDE ? module : OUTSIDE;
}

/* The end of the digis that have the module of the one at `digi`, found four at a time. */
static uint32_t end_of_module(const uint16_t *modules, uint32_t digi, uint32_t end) {
  const uint16_t module = modules[digi];
  for (uint64_t four; end - digi >= 4; digi += 4) {
    memcpy(&four, modules + digi, sizeof four);
    four ^= module * UINT64_C(0x0001000100010001);
    if (four) return digi + (uint32_t)__builtin_ctzll(four) / 16;
  }
  while (digi < end && modules[digi] == module) digi++;
  return digi;
}

/* Sets `ends` and returns their number, or returns 0 if some module's digis are not adjacent. */
static uint32_t find_modules(clusterer *self, uint32_t begin, uint32_t end) {
  bool seen[OUTSIDE + 1] = {false};
  uint32_t modules = 0;
  while (begin < end) {
    const uint32_t module = module_at(self, begin);
    if (seen[module]) return 0;
    seen[module] = true;
    begin = self->ends[modules++] = end_of_module(self->input.digis.module, begin, end);
  }
  return modules;
}

static void cluster_scattered(clusterer *self, uint32_t begin, uint32_t end) {
  uint32_t *ends = self->ends; /* a counting sort: first sizes, then starts, at last ends */
  memset(ends, 0, (OUTSIDE + 1) * sizeof *ends);
  for (uint32_t digi = begin; digi < end; digi++) ends[module_at(self, digi)]++;
  for (uint32_t module = 0, start = begin; module <= OUTSIDE; module++) {
    const uint32_t size = ends[module];
    ends[module] = start;
    start += size;
  }
  for (uint32_t digi = begin; digi < end; digi++)
    self->order[ends[module_at(self, digi)]++ - begin] = digi;
  const stretch all = {begin, end - begin, self->order, ends, OUTSIDE + 1};
  put_clusters(self, begin, all.count, connect(self, all));
}

static void cluster_event(clusterer *self, uint32_t begin, uint32_t end) {
  const uint32_t modules = find_modules(self, begin, end);
  if (begin < end && !modules) cluster_scattered(self, begin, end);
  for (uint32_t first = 0, last = 0; last < modules; last++) {
    const uint32_t count = self->ends[last] - begin;
    if (count < STRETCH && last + 1 < modules) continue;
    const stretch part = {begin, count, NULL, self->ends + first, last + 1 - first};
    put_clusters(self, begin, count, connect(self, part));
    begin += count;
    first = last + 1;
  }
}

static weft_status take_scratch(weft_context *ctx, clusterer *self) {
  const pixel_digis *digis = &self->input.digis;
  size_t most = 0;
  for (uint32_t event = 0; event < digis->events; event++)
    most = larger((uint32_t)most, digis->offsets[event + 1] - digis->offsets[event]);
  WEFT_TRY(weft_scratch(ctx, most, &self->sums));
  WEFT_TRY(weft_scratch(ctx, CELLS + OUTSIDE + 1 + 4 * most, &self->image));
  memset(self->image, 0, CELLS * sizeof *self->image);
  self->ends = self->image + CELLS;
  self->order = self->ends + OUTSIDE + 1;
  self->parents = self->order + most;
  self->roots = self->parents + most;
  self->numbers = self->roots + most;
  return WEFT_OK;
}

weft_status pixel_cluster_serially(weft_context *ctx, const pixel_cluster_input *input,
                                   const pixel_members_out *members,
                                   const pixel_clusters_out *clusters) {
  clusterer self = {.input = *input, .members = *members, .clusters = *clusters};
  WEFT_TRY(take_scratch(ctx, &self));
  clusters->offsets[0] = 0;
  for (uint32_t event = 0; event < input->digis.events; event++) {
    const uint32_t begin = input->digis.offsets[event], end = input->digis.offsets[event + 1];
    WEFT_TRY(
        WEFT_LAUNCH(weft_stream_of(ctx), pixel_calibrate, 1, *input, begin, end, members->charge));
    cluster_event(&self, begin, end);
    clusters->offsets[event + 1] = self.event_at = self.at;
  }
  return WEFT_OK;
}

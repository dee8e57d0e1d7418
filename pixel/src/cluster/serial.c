/* Clusters are labelled, numbered and summed a stretch at a time: consecutive digis, among which
 * are all digis of their modules. The loops are short, and have few branches that are hard to
 * predict. */
#include "serial.h"

#include "calibrate.h"
#include "labels.h"

enum {
  STRETCH = 512,          /* digis at a time, to stay in the first-level cache */
  OUTSIDE = PIXEL_MODULES /* stands for any module beyond the last */
};

typedef struct clusterer {
  pixel_cluster_input input;
  pixel_members_out members;
  pixel_clusters_out clusters;
  uint32_t event_at, at; /* the event's first cluster, and its next */
  pixel_labeller labeller;
  uint32_t *ends; /* of the event's modules */
  /* These have room for the largest event. */
  uint32_t *cells, *labels, *order;
  pixel_sums *sums;
} clusterer;

static inline uint32_t cell_of(const clusterer *self, size_t digi) {
  const uint32_t cell = pixel_cell(self->input.digis.row[digi], self->input.digis.col[digi]);
  return self->members.charge[digi] ? cell : PIXEL_NO_CELL;
}

/* Sets `labels` from `cells`, which lie module by module and stand for the digis from `begin` on.
 * Returns whether it removed any. */
static bool label_modules(clusterer *self, uint32_t begin, const uint32_t *ends, uint32_t modules) {
  const size_t count = ends[modules - 1] - begin;
  uint32_t *parents = self->labeller.parents;
  bool removed = false;
  for (size_t i = 0; i < PIXEL_CELLS_AHEAD; i++) self->cells[count + i] = PIXEL_NO_CELL;
  for (size_t label = 0; label <= count; label++) parents[label] = (uint32_t)label;
  self->labeller.count = 1;
  for (uint32_t i = 0, at = 0; i < modules; at = ends[i++] - begin)
    removed |= pixel_label_module(&self->labeller, self->cells + at, ends[i] - begin - at,
                                  self->labels + at);
  return removed;
}

/* Replaces each label's parent by the number of its cluster, in the order of the labels. Returns
 * how many there are, with that of the removed digis. */
static uint32_t number_labels(const pixel_labeller *labeller) {
  uint32_t *parents = labeller->parents, found = 0;
  for (uint32_t label = 0, count = labeller->count; label < count; label++) {
    const uint32_t parent = parents[label];
    parents[label] = found;
    parents[label] = parents[parent];
    found += parent == label;
  }
  return found;
}

/* Digi `begin + i` is in cluster numbers[labels[i]] of `found`. Keeps those that have the charge.
 */
static void put_clusters(clusterer *self, size_t begin, size_t count, const uint32_t *labels,
                         const uint32_t *numbers, uint32_t found) {
  const pixel_digis digis = self->input.digis;
  const pixel_members_out members = self->members;
  const pixel_clusters_out clusters = self->clusters;
  pixel_sums *sums = memset(self->sums, 0, found * sizeof *sums);
  for (size_t digi = begin; digi < begin + count; digi++) {
    const uint32_t number = numbers[labels[digi - begin]];
    pixel_sums_add(&sums[number], members.charge[digi], digis.row[digi], digis.col[digi]);
    sums[number].module = digis.module[digi];
    members.cluster[digi] = (int32_t)number;
  }
  int32_t *rows = (int32_t *)self->labels;
  uint32_t at = self->at;
  for (uint32_t i = 0; i < found; i++) {
    const bool kept = sums[i].charge >= pixel_settings_of(&self->input, sums[i].module).threshold;
    rows[i] = kept ? (int32_t)(at - self->event_at) : -1;
    if (kept) pixel_put_cluster(&clusters, at++, &sums[i]);
  }
  for (size_t digi = begin; digi < begin + count; digi++)
    members.cluster[digi] = rows[members.cluster[digi]];
  self->at = at;
}

static void cluster_stretch(clusterer *self, size_t begin, const uint32_t *ends, uint32_t modules) {
  const size_t count = ends[modules - 1] - begin;
  uint32_t *cells = self->cells;
  for (size_t i = 0; i < count; i++) cells[i] = cell_of(self, begin + i);
  if (label_modules(self, (uint32_t)begin, ends, modules))
    for (size_t i = 0; i < count; i++)
      if (self->labels[i] == 0) self->members.charge[begin + i] = 0;
  const uint32_t found = number_labels(&self->labeller);
  put_clusters(self, begin, count, self->labels, self->labeller.parents, found);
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

/* Sets `order` and `ends`. */
static void sort_by_module(clusterer *self, uint32_t begin, uint32_t end) {
  uint32_t *ends = self->ends; /* first sizes, then starts, at last ends */
  memset(ends, 0, (OUTSIDE + 1) * sizeof *ends);
  for (uint32_t digi = begin; digi < end; digi++) ends[module_at(self, digi)]++;
  for (uint32_t module = 0, start = begin; module <= OUTSIDE; module++) {
    const uint32_t size = ends[module];
    ends[module] = start;
    start += size;
  }
  for (uint32_t digi = begin; digi < end; digi++)
    self->order[ends[module_at(self, digi)]++ - begin] = digi;
}

/* The whole event is one stretch. It is labelled in sorted order, and numbered in its own. */
static void cluster_scattered(clusterer *self, uint32_t begin, uint32_t end) {
  const uint32_t count = end - begin, *order = self->order;
  sort_by_module(self, begin, end);
  for (uint32_t i = 0; i < count; i++) self->cells[i] = cell_of(self, order[i]);
  label_modules(self, begin, self->ends, OUTSIDE + 1);
  const uint32_t sorted_found = number_labels(&self->labeller);
  uint32_t *clusters = self->cells, *numbers = self->labeller.parents, found = 0;
  for (uint32_t i = 0; i < count; i++) {
    clusters[order[i] - begin] = numbers[self->labels[i]];
    if (self->labels[i] == 0) self->members.charge[order[i]] = 0;
  }
  memset(numbers, 0xFF, sorted_found * sizeof *numbers);
  for (uint32_t i = 0; i < count; i++)
    if (numbers[clusters[i]] == UINT32_MAX) numbers[clusters[i]] = found++;
  put_clusters(self, begin, count, clusters, numbers, found);
}

static void cluster_event(clusterer *self, uint32_t begin, uint32_t end) {
  const uint32_t modules = find_modules(self, begin, end);
  if (begin < end && !modules) cluster_scattered(self, begin, end);
  for (uint32_t first = 0, last = 0; last < modules; last++) {
    if (self->ends[last] - begin < STRETCH && last + 1 < modules) continue;
    cluster_stretch(self, begin, self->ends + first, last + 1 - first);
    begin = self->ends[last];
    first = last + 1;
  }
}

static weft_status take_scratch(weft_context *ctx, clusterer *self) {
  const uint32_t *offsets = self->input.digis.offsets;
  size_t most = 0;
  for (uint32_t event = 0; event < self->input.digis.events; event++)
    if (most < offsets[event + 1] - offsets[event]) most = offsets[event + 1] - offsets[event];
  WEFT_TRY(weft_scratch(ctx, PIXEL_IMAGE_CELLS, &self->labeller.image));
  WEFT_TRY(weft_scratch(ctx, most + 1, &self->labeller.parents));
  WEFT_TRY(weft_scratch(ctx, OUTSIDE + 1, &self->ends));
  WEFT_TRY(weft_scratch(ctx, most + PIXEL_CELLS_AHEAD, &self->cells));
  WEFT_TRY(weft_scratch(ctx, most + 1, &self->labels));
  WEFT_TRY(weft_scratch(ctx, most, &self->order));
  WEFT_TRY(weft_scratch(ctx, most + 1, &self->sums));
  memset(self->labeller.image, 0, PIXEL_IMAGE_CELLS * sizeof *self->labeller.image);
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

/* Clusters are calibrated, labelled and summed a stretch at a time: consecutive digis, among which
 * are all digis of their modules. The loops are short, and have few branches that are hard to
 * predict. */
#include "serial.h"

#include "calibrate.h"
#include "labels.h"
#include "sums.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
  STRETCH = 1024,         /* digis at a time, to stay in the near caches */
  MODULES_AHEAD = 16,     /* are set at once */
  OUTSIDE = PIXEL_MODULES /* stands for any module beyond the last */
};

typedef struct clusterer {
  weft_stream *stream;
  pixel_cluster_input input;
  pixel_members_out members;
  pixel_clusters_out clusters;
  uint32_t begin, end;   /* the event's digis */
  uint32_t fetched;      /* the digis before it have their codes in a cache, or on the way */
  uint32_t event_at, at; /* the event's first cluster, and its next */
  pixel_labeller labeller;
  uint32_t *ends; /* of the event's modules */
  /* These have room for the largest event: first by digi, then by label. */
  uint32_t *places, *cells, *labels, *order;
  pixel_sums *sums;
  uint16_t *modules;
  int32_t *rows;
} clusterer;

/* Sets the digis' charges, and `cells`. */
static weft_status calibrate(clusterer *self, uint32_t begin, uint32_t end, uint32_t *cells) {
  const uint32_t *places = self->places + (begin - self->begin);
  const uint32_t count = end - begin;
  for (size_t i = self->fetched - begin; i < count; i++)
    __builtin_prefetch(self->labeller.codes + places[i]);
  if (self->fetched < end) self->fetched = end;
  return WEFT_LAUNCH(self->stream, pixel_calibrate, 1, self->input, begin, count, places,
                     self->members.charge + begin, cells);
}

/* The codes are rarely in a near cache. While `count` digis are labelled, as many more get theirs.
 */
static void start_labelling(clusterer *self, uint32_t count) {
  const uint32_t wanted = self->fetched < self->end - count ? self->fetched : self->end - count;
  self->labeller.wanted = self->places + (wanted - self->begin);
  self->fetched = wanted + count;
  for (size_t i = 0; i < PIXEL_CELLS_AHEAD; i++) self->cells[count + i] = PIXEL_NO_CELL;
  self->labeller.count = 1;
}

/* Moves the sums of each joined label to its root. Without charge, it will not be kept. */
static void sum_joins(const pixel_labeller *labeller, pixel_sums *sums) {
  for (size_t i = 0, joins = labeller->joins; i < joins; i++) {
    const uint32_t label = labeller->joined[i];
    pixel_sums *part = &sums[label], *whole = &sums[labeller->parents[label]];
    whole->charge += part->charge;
    whole->row_moment += part->row_moment;
    whole->col_moment += part->col_moment;
    whole->size += part->size;
    part->charge = 0;
  }
}

/* Digi `begin + i` has labels[i]. Keeps the clusters that have the charge, in the order of their
 * first labels. */
static weft_status put_clusters(clusterer *self, uint32_t begin, uint32_t count,
                                const uint32_t *labels) {
  pixel_labeller *labeller = &self->labeller;
  int32_t *rows = self->rows, *clusters = self->members.cluster + begin;
  memset(self->sums, 0, labeller->count * sizeof *self->sums);
  WEFT_TRY(WEFT_LAUNCH(self->stream, pixel_sum, 1, self->input.digis, begin, count,
                       self->members.charge + begin, labels, self->sums));
  pixel_flatten_joins(labeller);
  sum_joins(labeller, self->sums);
  const pixel_candidates candidates = {labeller->count, self->sums, self->modules, rows,
                                       self->event_at};
  WEFT_TRY(
      WEFT_LAUNCH(self->stream, pixel_keep, 1, self->input, candidates, self->clusters, &self->at));
  for (size_t i = 0, joins = labeller->joins; i < joins; i++)
    rows[labeller->joined[i]] = rows[labeller->parents[labeller->joined[i]]];
  pixel_forget_joins(labeller, 0);
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i++) clusters[i] = rows[labels[i]];
  return WEFT_OK;
}

/* For the labels from `first` on. It goes beyond the last, so that one round is usually enough. */
static inline void set_modules(clusterer *self, size_t first, uint16_t module) {
  for (uint16_t *modules = self->modules; first < self->labeller.count; first += MODULES_AHEAD)
    for (size_t i = 0; i < MODULES_AHEAD; i++) modules[first + i] = module;
}

static weft_status cluster_stretch(clusterer *self, uint32_t begin, const uint32_t *ends,
                                   uint32_t modules) {
  const uint32_t count = ends[modules - 1] - begin;
  WEFT_TRY(calibrate(self, begin, begin + count, self->cells));
  start_labelling(self, count);
  bool removed = false;
  for (uint32_t i = 0, at = 0; i < modules; at = ends[i++] - begin) {
    const uint32_t first = self->labeller.count;
    removed |= pixel_label_module(&self->labeller, self->cells + at, ends[i] - begin - at,
                                  self->labels + at);
    set_modules(self, first, self->input.digis.module[begin + at]);
  }
  if (removed)
    for (size_t i = 0; i < count; i++)
      if (self->labels[i] == 0) self->members.charge[begin + i] = 0;
  return put_clusters(self, begin, count, self->labels);
}

static inline uint32_t module_at(const clusterer *self, uint32_t digi) {
  const uint32_t module = self->input.digis.module[digi];
  return module < OUTSIDE ? module : OUTSIDE;
}

#ifdef __SSE2__
/* A bit for each of sixteen that is `module`. */
static inline uint32_t matches(const uint16_t *modules, uint16_t module) {
  const __m128i wanted = _mm_set1_epi16((short)module);
  const __m128i low = _mm_cmpeq_epi16(_mm_loadu_si128((const __m128i *)modules), wanted);
  const __m128i high = _mm_cmpeq_epi16(_mm_loadu_si128((const __m128i *)(modules + 8)), wanted);
  return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(low, high));
}
#endif

/* The end of the digis that have the module of the one at `digi`. */
static uint32_t end_of_module(const uint16_t *modules, uint32_t digi, uint32_t end) {
  const uint16_t module = modules[digi];
#ifdef __SSE2__
  for (; end - digi >= 32; digi += 32) {
    const uint32_t others =
        ~(matches(modules + digi, module) | matches(modules + digi + 16, module) << 16);
    if (others) return digi + (uint32_t)__builtin_ctz(others);
  }
#endif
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

/* Replaces the event's labels by new ones, which rise in the order of their first digis. */
static void renumber(clusterer *self, uint32_t *labels) {
  const uint16_t *modules = self->input.digis.module + self->begin;
  int32_t *numbers = memset(self->rows, 0xFF, self->labeller.count * sizeof *numbers), found = 0;
  for (size_t i = 0, count = self->end - self->begin; i < count; i++) {
    if (numbers[labels[i]] < 0) {
      self->modules[found] = modules[i];
      numbers[labels[i]] = found++;
    }
    labels[i] = (uint32_t)numbers[labels[i]];
  }
  self->labeller.count = (uint32_t)found;
}

/* The whole event is one stretch. It is labelled in sorted order, and numbered in its own. */
static weft_status cluster_scattered(clusterer *self, uint32_t begin, uint32_t end) {
  const uint32_t count = end - begin, *order = self->order, *ends = self->ends;
  pixel_labeller *labeller = &self->labeller;
  uint32_t *unsorted = self->labels, *roots = self->cells;
  sort_by_module(self, begin, end);
  for (uint32_t at = 0, size; at < count; at += size) {
    size = count - at < STRETCH ? count - at : STRETCH;
    WEFT_TRY(calibrate(self, begin + at, begin + at + size, unsorted + at));
  }
  for (uint32_t i = 0; i < count; i++) self->cells[i] = unsorted[order[i] - begin];
  start_labelling(self, count);
  for (uint32_t module = 0, at = 0; module <= OUTSIDE; at = ends[module++] - begin)
    pixel_label_module(labeller, self->cells + at, ends[module] - begin - at, self->labels + at);
  pixel_flatten_joins(labeller);
  for (uint32_t i = 0; i < count; i++) {
    roots[order[i] - begin] = labeller->parents[self->labels[i]];
    if (self->labels[i] == 0) self->members.charge[order[i]] = 0;
  }
  pixel_forget_joins(labeller, 0);
  renumber(self, roots);
  return put_clusters(self, begin, count, roots);
}

static weft_status cluster_event(clusterer *self, uint32_t begin, uint32_t end) {
  self->begin = self->fetched = begin;
  self->end = end;
  WEFT_TRY(
      WEFT_LAUNCH(self->stream, pixel_locate, 1, self->input, begin, end - begin, self->places));
  const uint32_t modules = find_modules(self, begin, end);
  if (begin < end && !modules) return cluster_scattered(self, begin, end);
  for (uint32_t first = 0, last = 0; last < modules; last++) {
    if (self->ends[last] - begin < STRETCH && last + 1 < modules) continue;
    WEFT_TRY(cluster_stretch(self, begin, self->ends + first, last + 1 - first));
    begin = self->ends[last];
    first = last + 1;
  }
  return WEFT_OK;
}

static weft_status take_scratch(weft_context *ctx, clusterer *self) {
  const uint32_t *offsets = self->input.digis.offsets;
  size_t most = 0;
  for (uint32_t event = 0; event < self->input.digis.events; event++)
    if (most < offsets[event + 1] - offsets[event]) most = offsets[event + 1] - offsets[event];
  WEFT_TRY(weft_scratch(ctx, PIXEL_IMAGE_CELLS, &self->labeller.image));
  WEFT_TRY(weft_scratch(ctx, most + 1, &self->labeller.parents));
  WEFT_TRY(weft_scratch(ctx, most, &self->labeller.joined));
  WEFT_TRY(weft_scratch(ctx, OUTSIDE + 1, &self->ends));
  WEFT_TRY(weft_scratch(ctx, most, &self->places));
  WEFT_TRY(weft_scratch(ctx, most + PIXEL_CELLS_AHEAD, &self->cells));
  WEFT_TRY(weft_scratch(ctx, most, &self->labels));
  WEFT_TRY(weft_scratch(ctx, most, &self->order));
  WEFT_TRY(weft_scratch(ctx, most + 1, &self->sums));
  WEFT_TRY(weft_scratch(ctx, most + MODULES_AHEAD, &self->modules));
  WEFT_TRY(weft_scratch(ctx, most + 1, &self->rows));
  memset(self->labeller.image, 0, PIXEL_IMAGE_CELLS * sizeof *self->labeller.image);
  for (size_t label = 0; label <= most; label++) self->labeller.parents[label] = (uint32_t)label;
  self->modules[0] = OUTSIDE; /* for the removed digis */
  return WEFT_OK;
}

weft_status pixel_cluster_serially(weft_context *ctx, const pixel_cluster_input *input,
                                   const pixel_members_out *members,
                                   const pixel_clusters_out *clusters) {
  clusterer self = {.stream = weft_stream_of(ctx),
                    .input = *input,
                    .members = *members,
                    .clusters = *clusters,
                    .labeller.codes = pixel_calibration_of(&input->gains).codes};
  WEFT_TRY(take_scratch(ctx, &self));
  clusters->offsets[0] = 0;
  for (uint32_t event = 0; event < input->digis.events; event++) {
    WEFT_TRY(cluster_event(&self, input->digis.offsets[event], input->digis.offsets[event + 1]));
    clusters->offsets[event + 1] = self.event_at = self.at;
  }
  return WEFT_OK;
}

#include <weft/module.h>

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A block is its run in the upper half and its lumi in the lower, so that blocks compare. */
typedef struct {
  uint64_t first, last;
} block_range;

typedef struct {
  weft_decisions_port decisions;
  const char *file;

  block_range *ranges; /* by `first`; `last` is the highest so far, so overlaps do no harm */
  size_t count;
} lumi_mask;

static weft_status load(const char *path, json_t **runs) {
  FILE *file = fopen(path, "rb");
  if (!file) return weft_fail_errno(WEFT_ERROR_CONFIG, "cannot open '%s'", path);
  char start[4] = "";
  if (fread(start, 1, 3, file) != 3 || strcmp(start, "\xEF\xBB\xBF") != 0) /* a byte order mark */
    fseek(file, 0, SEEK_SET);
  json_error_t error;
  *runs = json_loadf(file, JSON_REJECT_DUPLICATES, &error);
  fclose(file);
  if (*runs) return WEFT_OK;
  return weft_fail(WEFT_ERROR_CONFIG, "%s:%d: %s", path, error.line, error.text);
}

static weft_status add_run(lumi_mask *self, const char *name, json_t *ranges) {
  const uint64_t run = strtoull(name, NULL, 10);
  if (!*name || name[strspn(name, "0123456789")] || run > UINT32_MAX)
    return weft_fail(WEFT_ERROR_CONFIG, "'%s' is no run number", name);
  if (!json_is_array(ranges))
    return weft_fail(WEFT_ERROR_CONFIG, "run %s must have a list, such as [[1, 20]]", name);
  for (size_t i = 0; i < json_array_size(ranges); i++) {
    json_int_t first, last;
    if (json_unpack(json_array_get(ranges, i), "[II!]", &first, &last) != 0 || first < 0 ||
        first > last || last > UINT32_MAX)
      return weft_fail(WEFT_ERROR_CONFIG,
                       "range %zu of run %s must be [FIRST, LAST]: two lumi numbers, in order",
                       i + 1, name);
    self->ranges[self->count++] =
        (block_range){run << 32 | (uint64_t)first, run << 32 | (uint64_t)last};
  }
  return WEFT_OK;
}

static weft_status add_runs(weft_context *ctx, json_t *runs) {
  lumi_mask *self = weft_self(ctx);
  if (!json_is_object(runs))
    return weft_fail(WEFT_ERROR_CONFIG, "it must look like {\"RUN\": [[FIRST, LAST], ...]}");
  const char *name;
  json_t *ranges;
  size_t count = 0;
  json_object_foreach(runs, name, ranges) count += json_array_size(ranges);
  WEFT_TRY(weft_host_scratch(ctx, count, &self->ranges));
  json_object_foreach(runs, name, ranges) WEFT_TRY(add_run(self, name, ranges));
  return WEFT_OK;
}

static int by_first(const void *a, const void *b) {
  const block_range *left = a, *right = b;
  return (left->first > right->first) - (left->first < right->first);
}

static weft_status create(weft_context *ctx) {
  lumi_mask *self = weft_self(ctx);
  json_t *runs = NULL;
  WEFT_TRY(load(self->file, &runs));
  const weft_status status = add_runs(ctx, runs);
  json_decref(runs);
  WEFT_TRY(weft_explain(status, "%s", self->file));
  if (self->count) qsort(self->ranges, self->count, sizeof *self->ranges, by_first);
  for (size_t i = 1; i < self->count; i++)
    if (self->ranges[i].last < self->ranges[i - 1].last)
      self->ranges[i].last = self->ranges[i - 1].last;
  return WEFT_OK;
}

static bool holds(const lumi_mask *self, uint64_t block) {
  size_t begun = 0, end = self->count;
  while (begun < end) {
    const size_t middle = begun + (end - begun) / 2;
    if (self->ranges[middle].first <= block)
      begun = middle + 1;
    else
      end = middle;
  }
  return begun > 0 && block <= self->ranges[begun - 1].last;
}

static weft_status produce(weft_context *ctx) {
  const lumi_mask *self = weft_self(ctx);
  const weft_events events = weft_events_of(ctx);
  weft_decisions_out out;
  WEFT_TRY(weft_put_per_event(ctx, self->decisions, &out));
  uint64_t before = 0;
  for (uint32_t e = 0; e < events.count; e++) {
    const uint64_t block = (uint64_t)events.ids[e].run << 32 | events.ids[e].lumi;
    out.pass[e] = e > 0 && block == before ? out.pass[e - 1] : holds(self, block);
    before = block;
  }
  return WEFT_OK;
}

const weft_module_type lumi_mask_type = {
    .name = "lumi_mask",
    .help = "Passes the events of the luminosity blocks that a JSON file lists.",
    .kind = WEFT_FILTER,
    .size = sizeof(lumi_mask),
    .fields =
        (const weft_field[]){
            WEFT_OUTPUT(lumi_mask, decisions, weft_decisions, WEFT_PER_EVENT, "which events pass"),
            WEFT_FILE(lumi_mask, file,
                      "{\"RUN\": [[FIRST, LAST], ...]}, as CMS writes it; both ends are included"),
            {0},
        },
    .create = create,
    .host.produce = produce,
};

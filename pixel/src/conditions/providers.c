/* The conditions providers `pixel_cabling` and `pixel_gains`. */
#include "files.h"
#include "gains.h"
#include "types.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef weft_status publisher(weft_context *ctx, const void *bytes, size_t size);

/* The file is mapped, so that a wrong one is refused at once, however large. */
static weft_status publish_mapped(weft_context *ctx, int descriptor, publisher *publish) {
  struct stat about;
  if (fstat(descriptor, &about) != 0) return weft_fail_errno(WEFT_ERROR_IO, "cannot read it");
  if (!S_ISREG(about.st_mode)) return weft_fail(WEFT_ERROR_IO, "not a regular file");
  const size_t size = (size_t)about.st_size;
  if (size == 0) return publish(ctx, NULL, 0);
  void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (bytes == MAP_FAILED) return weft_fail_errno(WEFT_ERROR_IO, "cannot read it");
  const weft_status status = publish(ctx, bytes, size);
  munmap(bytes, size);
  return status;
}

static weft_status publish_file(weft_context *ctx, const char *path, publisher *publish) {
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return weft_fail_errno(WEFT_ERROR_IO, "cannot open %s", path);
  const weft_status status = publish_mapped(ctx, descriptor, publish);
  close(descriptor);
  return weft_explain(status, "%s", path);
}

typedef struct cabling_provider {
  const char *file;
  pixel_cabling_port map;
  pixel_modules_port modules;
} cabling_provider;

static weft_status publish_cabling(weft_context *ctx, const void *bytes, size_t size) {
  const cabling_provider *self = weft_self(ctx);
  pixel_cabling_out map;
  pixel_modules_out modules;
  WEFT_TRY(weft_put(ctx, self->map, PIXEL_CHIPS, &map));
  WEFT_TRY(weft_put(ctx, self->modules, PIXEL_MODULES, &modules));
  return pixel_cabling_parse(bytes, size, map.chip, modules.detector_id);
}

static weft_status produce_cabling(weft_context *ctx) {
  const cabling_provider *self = weft_self(ctx);
  return publish_file(ctx, self->file, publish_cabling);
}

const weft_module_type pixel_cabling_type = {
    .name = "pixel_cabling",
    .help = "Reads the map from FEDs, links and readout chips to pixel modules.",
    .kind = WEFT_CONDITIONS,
    .size = sizeof(cabling_provider),
    .fields =
        (const weft_field[]){
            WEFT_FILE(cabling_provider, file, "A cablingMap.bin or a dump.bin."),
            WEFT_OUTPUT(cabling_provider, map, pixel_cabling, WEFT_NO_EVENTS,
                        "The map, for pixel_unpack."),
            WEFT_OUTPUT(cabling_provider, modules, pixel_modules, WEFT_NO_EVENTS,
                        "The CMS detector id of each module, or 0 if it is not cabled."),
            {0}},
    .host.produce = produce_cabling,
    .can_reload = true,
};

typedef struct gains_provider {
  const char *file;
  pixel_gains_port gains;
} gains_provider;

static weft_status publish_gains(weft_context *ctx, const void *bytes, size_t size) {
  const gains_provider *self = weft_self(ctx);
  const pixel_gain_file *file = NULL;
  pixel_gains_out out;
  WEFT_TRY(pixel_gains_parse(bytes, size, &file));
  WEFT_TRY(weft_put(ctx, self->gains, 1, &out));
  WEFT_TRY(weft_put_values(ctx, out.codes, file->code_bytes));
  WEFT_TRY(weft_put_values(ctx, out.layout, 2 * PIXEL_MODULES));
  memcpy(out.codes.values, file->codes, file->code_bytes);
  for (int module = 0; module < PIXEL_MODULES; module++) {
    const pixel_gain_range range = file->ranges[module];
    out.layout.values[2 * module] = range.begin;
    out.layout.values[2 * module + 1] = (range.end - range.begin) / (uint32_t)range.columns;
  }
  *out.codes.start = *out.layout.start = 0;
  *out.codes.length = file->code_bytes;
  *out.layout.length = 2 * PIXEL_MODULES;
  *out.block_scale = 65535 / file->rows_per_block + 1; /* exact for rows below 256 */
  *out.min_gain = file->min_gain;
  *out.gain_step = file->gain_step;
  *out.min_pedestal = file->min_pedestal;
  *out.pedestal_step = file->pedestal_step;
  *out.dead_code = file->dead_code;
  *out.noisy_code = file->noisy_code;
  return WEFT_OK;
}

static weft_status produce_gains(weft_context *ctx) {
  const gains_provider *self = weft_self(ctx);
  return publish_file(ctx, self->file, publish_gains);
}

const weft_module_type pixel_gains_type = {
    .name = "pixel_gains",
    .help = "Reads the gain and pedestal of every pixel.",
    .kind = WEFT_CONDITIONS,
    .size = sizeof(gains_provider),
    .fields = (const weft_field[]){WEFT_FILE(gains_provider, file, "A gain.bin."),
                                   WEFT_OUTPUT(gains_provider, gains, pixel_gains, WEFT_NO_EVENTS,
                                               "The calibration, for pixel_cluster."),
                                   {0}},
    .host.produce = produce_gains,
    .can_reload = true,
};

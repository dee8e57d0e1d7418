/* Only FRD's file header has a signature, so the other formats are told by what fits. */
#include "format.h"

#include <weft/internal/basics.h>

enum { SAMPLE_BYTES = 32, TRIAL_EVENTS = 4, PLAUSIBLE_VERSIONS = 16 };

static const struct {
  const char *signature, *what;
} foreign[] = {
    {"\x89HDF", "an HDF5 file; read Weft's own output with the source type 'hdf5'"},
    {"root", "a ROOT file"},
    {"\x1f\x8b", "compressed with gzip; decompress it first"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd; decompress it first"},
    {"\375\067zXZ", "compressed with xz; decompress it first"},
    {"PK\3\4", "a zip archive; extract it first"},
};

static bool starts_with(const uint8_t *sample, const char *signature) {
  return memcmp(sample, signature, strlen(signature)) == 0;
}

/* Each format has a zero or a small number among its first twelve bytes. */
static bool is_text(const uint8_t *sample, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (sample[i] < ' ' && sample[i] != '\n' && sample[i] != '\r' && sample[i] != '\t')
      return false;
  return count >= 4 && !starts_with(sample, "RAW_");
}

static weft_status refuse_foreign(const uint8_t *sample, size_t count) {
  for (size_t i = 0; i < WEFT_COUNT_OF(foreign); i++)
    if (starts_with(sample, foreign[i].signature))
      return weft_fail(WEFT_ERROR_DATA, "not raw data: it is %s", foreign[i].what);
  return is_text(sample, count) ? weft_fail(WEFT_ERROR_DATA, "not raw data: it is text") : WEFT_OK;
}

/* A dump and a cabling map begin alike, and the count after that part gives away their size. */
static weft_status try_dump(raw_view *view, const raw_format **format) {
  if (view->size < RAW_DUMP_CABLING_BYTES + 4) return WEFT_OK;
  const uint8_t *at;
  WEFT_TRY(raw_view_peek(view, RAW_DUMP_CABLING_BYTES, 4, "the file", &at));
  uint64_t count = raw_u32(at), rest = view->size - RAW_DUMP_CABLING_BYTES - 4;
  if (rest == 4 * count + count / 2)
    *format = &raw_dump;
  else if (rest == count && count <= 57600)
    return weft_fail(WEFT_ERROR_DATA, "not raw data: it is a cabling map");
  return WEFT_OK;
}

/* How many of the first few events follow one another in this format. */
static int events_that_fit(raw_view *view, const raw_format *format) {
  uint64_t offset = 0;
  for (int events = 0; events < TRIAL_EVENTS && offset < view->size; events++) {
    uint32_t bytes;
    weft_event_id id;
    if (format->measure(view, offset, &bytes, &id) != WEFT_OK) return events;
    offset += bytes;
  }
  return TRIAL_EVENTS;
}

/* An FRD event begins with its version, and a Patatrack event with its count of fragments. */
static bool is_frd_event(raw_view *view, const uint8_t *sample) {
  if (raw_u16(sample) == 0 || raw_u16(sample) > PLAUSIBLE_VERSIONS) return false;
  if (raw_u32(sample) > RAW_MAX_FRAGMENTS) return true;
  int lead = events_that_fit(view, &raw_frd) - events_that_fit(view, &raw_patatrack);
  if (lead != 0) return lead > 0;
  return raw_u32(sample + 4) > RAW_MAX_FED || raw_u32(sample + 8) % 8 != 0;
}

static weft_status detect(raw_view *view, const uint8_t *sample, const raw_format **format) {
  WEFT_TRY(try_dump(view, format));
  if (*format) return WEFT_OK;
  if (is_frd_event(view, sample))
    *format = &raw_frd;
  else if (raw_u32(sample) <= RAW_MAX_FRAGMENTS)
    *format = &raw_patatrack;
  else
    return weft_fail(WEFT_ERROR_DATA,
                     "not raw data in a known format: it has no FRD header, is no whole dump.bin, "
                     "and as a raw.bin would begin with %u fragments, where the limit is %d",
                     raw_u32(sample), RAW_MAX_FRAGMENTS);
  return WEFT_OK;
}

weft_status raw_identify(raw_view *view, const raw_format **format) {
  if (view->size == 0) return weft_fail(WEFT_ERROR_DATA, "the file is empty");
  uint8_t sample[SAMPLE_BYTES] = {0};
  size_t count = WEFT_MIN(view->size, sizeof sample);
  const uint8_t *at;
  WEFT_TRY(raw_view_peek(view, 0, count, "the file", &at));
  memcpy(sample, at, count);
  WEFT_TRY(refuse_foreign(sample, count));

  if (starts_with(sample, "RAW_")) {
    if (*format && *format != &raw_frd)
      return weft_fail(WEFT_ERROR_DATA, "it has an FRD header, but `format` says otherwise");
    *format = &raw_frd;
  }
  if (*format) return WEFT_OK;
  WEFT_TRY(raw_view_require(view, 4, "the first header"));
  return detect(view, sample, format);
}

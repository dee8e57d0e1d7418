#include "event_file.h"

#include <isa-l/crc.h>
#include <weft/internal/basics.h>

enum { RUN = 1, LUMI = 1 };

/* The formats are little-endian, as this machine is. */
static void put(FILE *file, uint64_t value, size_t bytes) {
  fwrite(&value, bytes, 1, file);
}

static void put_patatrack_event(FILE *file, const pixel_packed *packed) {
  uint32_t fragments = 0;
  for (int fed = 0; fed < PIXEL_FEDS; fed++)
    fragments += packed->start[fed + 1] > packed->start[fed];
  put(file, fragments, 4);
  for (int fed = 0; fed < PIXEL_FEDS; fed++) {
    const size_t bytes = sizeof(uint32_t) * (packed->start[fed + 1] - packed->start[fed]);
    if (!bytes) continue;
    put(file, PIXEL_FIRST_FED + fed, 4);
    put(file, bytes, 4);
    fwrite(packed->words + packed->start[fed], 1, bytes, file);
  }
}

static void put_frd_event(FILE *file, const pixel_packed *packed, uint16_t version,
                          uint32_t event) {
  const size_t bytes = sizeof(uint32_t) * packed->start[PIXEL_FEDS];
  const uint32_t crc = ~crc32_iscsi((unsigned char *)packed->words, (int)bytes, UINT32_MAX);
  const uint32_t header[] = {version, RUN, LUMI, event, (uint32_t)bytes, crc};
  fwrite(header, sizeof header, 1, file);
  fwrite(packed->words, 1, bytes, file);
}

static void put_frd_header(FILE *file, const pixel_sample *sample, uint64_t file_size) {
  if (sample->frd_header == 1) {
    fputs("RAW_0001", file);
    put(file, 24, 2);
    put(file, sample->events, 2);
  } else {
    fputs("RAW_0002", file);
    put(file, 32, 2);
    put(file, 0, 2); /* the data type */
    put(file, sample->events, 4);
    put(file, RUN, 4);
  }
  put(file, LUMI, 4);
  put(file, file_size, 8);
}

static weft_status put_events(FILE *file, const pixel_sample *sample, const pixel_packer *packer,
                              pixel_hit *hits, pixel_packed *packed) {
  const bool headed = sample->frd && sample->frd_header;
  if (headed) put_frd_header(file, sample, 0);
  for (uint32_t i = 0; i < sample->events && !ferror(file); i++) {
    pixel_pack(packer, hits, pixel_make_hits(sample, i + 1, hits), i + 1, packed);
    if (sample->frd)
      put_frd_event(file, packed, sample->frd_event, i + 1);
    else
      put_patatrack_event(file, packed);
  }
  if (!headed || ferror(file)) return WEFT_OK;
  const off_t size = ftello(file);
  if (fseeko(file, 0, SEEK_SET) != 0) return weft_fail_errno(WEFT_ERROR_IO, "cannot write");
  put_frd_header(file, sample, (uint64_t)size);
  return WEFT_OK;
}

weft_status pixel_write_events(FILE *file, const pixel_sample *sample, const uint32_t *chips) {
  const uint32_t limit = pixel_hit_limit(sample);
  pixel_packer *packer = NULL;
  pixel_hit *hits = NULL;
  pixel_packed packed = {0};
  weft_status status = WEFT_NEW(packer, 1);
  if (status == WEFT_OK) status = WEFT_NEW(hits, limit);
  if (status == WEFT_OK) status = WEFT_NEW(packed.words, limit + PIXEL_FRAME_WORDS);
  if (status == WEFT_OK) {
    pixel_packer_init(packer, chips);
    status = put_events(file, sample, packer, hits, &packed);
  }
  free(packed.words);
  free(hits);
  free(packer);
  return status;
}

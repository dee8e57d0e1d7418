/* The files of a sample's folder. */
#include "detector.h"
#include "event_file.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/internal/basics.h>

typedef struct folder_writer {
  const pixel_sample *sample;
  char folder[PATH_MAX - 64]; /* ends with a slash, and leaves room for a file's name */
  pixel_bytes cabling, gains;
  uint32_t chips[PIXEL_CHIPS], detector_ids[PIXEL_MODULES];
  char buffer[1 << 20];
} folder_writer;

const char *pixel_sample_events_name(const pixel_sample *sample) {
  return sample->frd ? "events.raw" : "raw.bin";
}

static weft_status put_events(const folder_writer *self, FILE *file) {
  return pixel_write_events(file, self->sample, self->chips);
}

static weft_status put_cabling(const folder_writer *self, FILE *file) {
  fwrite(self->cabling.data, 1, self->cabling.size, file);
  return WEFT_OK;
}

static weft_status put_gains(const folder_writer *self, FILE *file) {
  fwrite(self->gains.data, 1, self->gains.size, file);
  return WEFT_OK;
}

static weft_status put_fed_ids(const folder_writer *self, FILE *file) {
  uint32_t count = 0, ids[PIXEL_FEDS];
  for (uint32_t fed = PIXEL_FIRST_FED; fed < PIXEL_FIRST_FED + PIXEL_FEDS; fed++)
    if (pixel_is_pixel_fed(self->chips, fed)) ids[count++] = fed;
  fwrite(&count, sizeof count, 1, file);
  fwrite(ids, sizeof *ids, count, file);
  return WEFT_OK;
}

/* A path as quoted YAML, so that no name of a folder can be read as anything else. */
static void put_path(const folder_writer *self, FILE *file, const char *before, const char *name,
                     const char *after) {
  fprintf(file, "%s\"", before);
  for (const char *at = self->folder; *at; at++) {
    const unsigned char byte = (unsigned char)*at;
    if (byte < ' ' || byte == 0x7F)
      fprintf(file, "\\x%02X", byte);
    else
      fprintf(file, "%s%c", byte == '"' || byte == '\\' ? "\\" : "", byte);
  }
  fprintf(file, "%s\"%s", name, after);
}

static weft_status put_job(const folder_writer *self, FILE *file) {
  fputs("# Raw pixel data to digis and clusters. Run it where `weft generate` ran.\n", file);
  put_path(self, file, "source:\n  type: raw_file\n  files: [",
           pixel_sample_events_name(self->sample), "]\n\nconditions:\n");
  put_path(self, file, "  cabling: {type: pixel_cabling, file: ", "cablingMap.bin", "}\n");
  put_path(self, file, "  gains: {type: pixel_gains, file: ", "gain.bin", "}\n");
  fputs("\nmodules:\n"
        "  unpack: {type: pixel_unpack, raw: source.raw, cabling: cabling}\n"
        "  cluster: {type: pixel_cluster, digis: unpack.digis, gains: gains}\n",
        file);
  put_path(self, file, "\noutputs:\n  out:\n    type: hdf5\n    file: ", "pixels.h5", "\n");
  fputs("    products:\n"
        "      digis: unpack.digis\n"
        "      errors: unpack.errors\n"
        "      clusters: cluster.clusters\n"
        "      members: cluster.members\n",
        file);
  return WEFT_OK;
}

typedef struct sample_file {
  const char *name;
  weft_status (*put)(const folder_writer *self, FILE *file);
} sample_file;

static weft_status write_file(folder_writer *self, sample_file which) {
  char path[PATH_MAX], partial[PATH_MAX];
  snprintf(path, sizeof path, "%s%s", self->folder, which.name);
  snprintf(partial, sizeof partial, "%s%s.part", self->folder, which.name);
  FILE *file = fopen(partial, "wbe");
  if (!file) return weft_fail_errno(WEFT_ERROR_IO, "cannot create %s", partial);
  setvbuf(file, self->buffer, _IOFBF, sizeof self->buffer);
  weft_status status = weft_explain(which.put(self, file), "%s", path);
  const bool failed = ferror(file);
  if ((fclose(file) != 0 || failed) && status == WEFT_OK)
    status = weft_fail_errno(WEFT_ERROR_IO, "cannot write %s", path);
  if (status == WEFT_OK && rename(partial, path) != 0)
    status = weft_fail_errno(WEFT_ERROR_IO, "cannot create %s", path);
  if (status != WEFT_OK) unlink(partial);
  return status;
}

static weft_status refuse_existing(const folder_writer *self, const char *name) {
  char path[PATH_MAX];
  struct stat about;
  snprintf(path, sizeof path, "%s%s", self->folder, name);
  if (lstat(path, &about) != 0) return WEFT_OK;
  return weft_fail(WEFT_ERROR_CONFIG, "%s exists; --force replaces it", path);
}

static weft_status make_folders(char *path) {
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
      return weft_fail_errno(WEFT_ERROR_IO, "cannot make the folder %s", path);
    *slash = '/';
  }
  return WEFT_OK;
}

static weft_status write_folder(folder_writer *self, const char *folder, bool force) {
  const sample_file files[] = {{pixel_sample_events_name(self->sample), put_events},
                               {"cablingMap.bin", put_cabling},
                               {"fedIds.bin", put_fed_ids},
                               {"gain.bin", put_gains},
                               {"job.yaml", put_job}};
  const size_t length = strlen(folder);
  if (length == 0 || length + 2 > sizeof self->folder)
    return weft_fail(WEFT_ERROR_CONFIG, "the folder's name is %s", length ? "too long" : "empty");
  memcpy(self->folder, folder, length);
  if (folder[length - 1] != '/') self->folder[length] = '/';
  for (size_t i = 0; i < WEFT_COUNT_OF(files) && !force; i++)
    WEFT_TRY(refuse_existing(self, files[i].name));
  WEFT_TRY(make_folders(self->folder));
  WEFT_TRY(pixel_make_cabling(&self->cabling));
  WEFT_TRY(pixel_make_gains(self->sample->seed, &self->gains));
  WEFT_TRY(
      pixel_cabling_parse(self->cabling.data, self->cabling.size, self->chips, self->detector_ids));
  for (size_t i = 0; i < WEFT_COUNT_OF(files); i++) WEFT_TRY(write_file(self, files[i]));
  return WEFT_OK;
}

weft_status pixel_sample_write(const pixel_sample *sample, const char *folder, bool force) {
  if (sample->frd && sample->frd_header == 1 && sample->events > UINT16_MAX)
    return weft_fail(WEFT_ERROR_CONFIG, "an FRD header of version 1 counts at most %d events",
                     UINT16_MAX);
  if (sample->events == 0 && !(sample->frd && sample->frd_header))
    return weft_fail(WEFT_ERROR_CONFIG, "only an FRD file with a header can hold no events");
  folder_writer *self;
  WEFT_TRY(WEFT_NEW(self, 1));
  self->sample = sample;
  const weft_status status = write_folder(self, folder, force);
  free(self->cabling.data);
  free(self->gains.data);
  free(self);
  return status;
}

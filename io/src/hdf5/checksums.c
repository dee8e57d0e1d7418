#include "checksums.h"

#include <inttypes.h>
#include <isa-l/crc.h>
#include <string.h>

enum { CHUNK_ROWS = 128, LONGEST_CRC = 1 << 30 };

uint32_t crc32c(uint32_t crc, const void *data, size_t bytes) {
  for (size_t done = 0; done < bytes; done += LONGEST_CRC)
    crc = ~crc32_iscsi((uint8_t *)data + done, (int)WEFT_MIN(bytes - done, LONGEST_CRC), ~crc);
  return crc;
}

static int64_t record_checksum(const weft_record *record) {
  uint32_t crc = crc32c(0, record->settings, strlen(record->settings));
  crc = crc32c(crc, record->output, strlen(record->output));
  for (uint32_t i = 0; i < record->inputs.count; i++) {
    const weft_stored_input *input = &record->inputs.items[i];
    const uint64_t facts[] = {input->bytes, input->modified, input->crc32c, input->sampled};
    crc = crc32c(crc, facts, sizeof facts);
  }
  return crc;
}

weft_status checksums_create(hid_t file, const weft_record *record, int64_t id) {
  WEFT_TRY(h5_write_number(file, RECORD_CHECKSUM_PATH, record_checksum(record)));
  WEFT_TRY(h5_write_number(file, FILE_ID_PATH, id));
  WEFT_TRY(h5_write_number(file, RESULTS_CHECKSUM_PATH, 0));
  WEFT_TRY(h5_set_text(file, CHECKSUMS_PATH, "datatype", "struct{commits,job,provenance,id}"));
  h5_scope scope;
  h5_enter(&scope);
  h5_create_array(&scope, file, COMMIT_CHECKSUMS_PATH, H5T_NATIVE_UINT64, CHUNK_ROWS, false);
  return h5_leave(&scope);
}

weft_status checksums_append(hid_t dataset, uint64_t checksum) {
  h5_scope scope;
  h5_enter(&scope);
  const hsize_t row = h5_length(&scope, dataset), one = 1;
  h5_ok(&scope, H5Dset_extent(dataset, &(hsize_t){row + 1}));
  hid_t from = h5_own(&scope, H5Screate(H5S_SCALAR)), to = h5_own(&scope, H5Dget_space(dataset));
  if (h5_ok(&scope, H5Sselect_hyperslab(to, H5S_SELECT_SET, &row, NULL, &one, NULL)))
    h5_ok(&scope, H5Dwrite(dataset, H5T_NATIVE_UINT64, from, to, H5P_DEFAULT, &checksum));
  return h5_leave(&scope);
}

static uint32_t result_crc(const weft_result *result) {
  const weft_table *table = &result->table;
  uint32_t crc = crc32c(0, result->name, strlen(result->name));
  for (uint32_t c = 0; c < table->schema->column_count; c++) {
    const weft_column_data *data = &table->columns[c];
    size_t size = weft_value_size(&table->schema->columns[c]);
    if (!table->schema->columns[c].list) {
      crc = crc32c(crc, data->values, table->capacity * size);
      continue;
    }
    for (uint32_t r = 0; r < table->capacity; r++) {
      crc = crc32c(crc, &data->length[r], sizeof data->length[r]);
      if (data->length[r])
        crc = crc32c(crc, (char *)data->values + data->start[r] * size, data->length[r] * size);
    }
  }
  return crc;
}

/* A sum, since HDF5 lists the tables in another order than they were written in. */
static int64_t results_checksum(weft_results results) {
  int64_t sum = 1; /* 0 says that /job was never written */
  for (uint32_t i = 0; i < results.count; i++) sum += result_crc(&results.items[i]);
  return sum;
}

weft_status checksums_write_results(hid_t file, weft_results results) {
  return h5_write_number(file, RESULTS_CHECKSUM_PATH, results_checksum(results));
}

static weft_status verify(hid_t file, const char *path, int64_t found, const char *what) {
  if (!h5_exists(file, CHECKSUMS_PATH)) return WEFT_OK;
  int64_t expected;
  WEFT_TRY(h5_read_number(file, path, &expected));
  if (expected == found) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "%s %s", what,
                   expected ? "does not match its checksum" : "was not written");
}

weft_status checksums_verify_results(hid_t file, weft_results results) {
  return verify(file, RESULTS_CHECKSUM_PATH, results_checksum(results), "/job");
}

weft_status checksums_verify_record(hid_t file, const weft_record *record) {
  return verify(file, RECORD_CHECKSUM_PATH, record_checksum(record), "/provenance");
}

weft_status verifier_open(verifier *self, weft_store *store) {
  *self = (verifier){0};
  if (!h5_exists(store->file, CHECKSUMS_PATH)) return WEFT_OK;
  /* Another program has rewritten such a file, in chunks of its own. */
  for (int s = COMMIT_COLUMNS; s < store->plan.first_of_blocks; s++)
    if (store_chunk_rows(store, s) == 0) return WEFT_OK;
  self->store = store;
  WEFT_TRY(ARENA_NEW(&store->memory, self->chunks, store->plan.dataset_count));
  h5_scope scope;
  h5_enter(&scope);
  hid_t dataset = h5_own(&scope, H5Dopen2(store->file, COMMIT_CHECKSUMS_PATH, H5P_DEFAULT));
  self->count = h5_length(&scope, dataset);
  if (scope.status == WEFT_OK && self->count > 0 &&
      h5_try(&scope, ARENA_NEW(&store->memory, self->expected, self->count)))
    h5_ok(&scope,
          H5Dread(dataset, H5T_NATIVE_UINT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, self->expected));
  return weft_explain(h5_leave(&scope), "%s: %s", store->path, COMMIT_CHECKSUMS_PATH);
}

void verifier_add(verifier *self, int s, const void *values, uint64_t count) {
  if (!self->store) return;
  struct running_crc *chunk = &self->chunks[s];
  const uint32_t chunk_rows = store_chunk_rows(self->store, s);
  const size_t size = dataset_value_size(&self->store->plan.datasets[s]);
  for (uint64_t done = 0, rows; done < count; done += rows) {
    if (chunk->rows == chunk_rows) *chunk = (struct running_crc){0};
    rows = WEFT_MIN(count - done, chunk_rows - chunk->rows);
    self->sum -= chunk->crc;
    chunk->crc = crc32c(chunk->crc, (const char *)values + done * size, rows * size);
    self->sum += chunk->crc;
    chunk->rows += rows;
  }
}

weft_status verifier_check(const verifier *self, uint64_t index, const weft_commit *commit) {
  if (!self->store) return WEFT_OK;
  if (index < self->count && self->expected[index] == self->sum + crc32c(0, commit, sizeof *commit))
    return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "%s: commit %" PRIu64 " does not match its checksum",
                   self->store->path, index + 1);
}

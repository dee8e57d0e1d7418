/* /checksums, by which a file that outlived its machine is verified. HDF5 guards only its own
 * structures, and deflate cannot tell a chunk from an earlier version of itself.
 *
 *   commits      a value for each row of /commits: the CRC of that row, plus the CRC of each chunk
 *                of /events and /failed, or of as many of its rows as the commit covers
 *   job          of the tables under /job; written after them, so it also says that all are there
 *   provenance   of the settings and inputs, whose damage would else pass for another job
 *   id           a random number that ties a file to its checkpoint, and stays when the job resumes
 *
 * The rows of /lumis and /runs carry their own. Files of release 0.1.0 have none. */
#ifndef WEFT_IO_CHECKSUMS_H
#define WEFT_IO_CHECKSUMS_H

#include "store.h"

#define CHECKSUMS_PATH "/checksums"
#define COMMIT_CHECKSUMS_PATH "/checksums/commits"
#define RESULTS_CHECKSUM_PATH "/checksums/job"
#define RECORD_CHECKSUM_PATH "/checksums/provenance"
#define FILE_ID_PATH "/checksums/id"

/* Extends a CRC-32C, which starts as 0. */
uint32_t crc32c(uint32_t crc, const void *data, size_t bytes);

weft_status checksums_create(hid_t file, const weft_record *record, int64_t id);
weft_status checksums_append(hid_t dataset, uint64_t checksum);
weft_status checksums_write_results(hid_t file, weft_results results);

/* Fails with WEFT_ERROR_DATA unless these are the results that were written to the file. */
weft_status checksums_verify_results(hid_t file, weft_results results);

/* The same for its provenance. */
weft_status checksums_verify_record(hid_t file, const weft_record *record);

/* Recomputes the checksums of a file's commits, from its datasets as they are read in order. Starts
 * zeroed, and then passes everything, as it does for a file without checksums. */
typedef struct verifier {
  const weft_store *store;
  uint64_t count, *expected;
  uint64_t sum;
  struct running_crc {
    uint32_t crc, rows;
  } * chunks; /* the current one of each dataset */
} verifier;

/* Its memory is the store's. */
weft_status verifier_open(verifier *self, weft_store *store);

void verifier_add(verifier *self, int s, const void *values, uint64_t count);

/* Once all that commit `index` covers was added. A mismatch is WEFT_ERROR_DATA. */
weft_status verifier_check(const verifier *self, uint64_t index, const weft_commit *commit);

#endif

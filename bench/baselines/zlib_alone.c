/* Compresses the digis of one of Weft's files with zlib at level 1, in shuffled chunks. Prints how
 * many there are, and the seconds that zlib took in each run. */
#include "baseline.h"

#include <hdf5.h>
#include <zlib.h>

enum { COLUMNS = 4, CHUNK_ROWS = 131072 };
static const char *const names[COLUMNS] = {"module", "row", "col", "adc"};

typedef struct {
  hid_t type;
  hsize_t rows;
  void *values;
} column;

static column read_column(hid_t file, const char *name) {
  char path[64];
  snprintf(path, sizeof path, "/events/digis/%s/flattened_data", name);
  hid_t dataset = H5Dopen2(file, path, H5P_DEFAULT);
  REQUIRE(dataset >= 0);
  column read = {H5Dget_type(dataset),
                 (hsize_t)H5Sget_simple_extent_npoints(H5Dget_space(dataset))};
  read.values = allocate(read.rows * H5Tget_size(read.type));
  REQUIRE(H5Dread(dataset, read.type, H5S_ALL, H5S_ALL, H5P_DEFAULT, read.values) >= 0);
  return read;
}

static double time_column(const column *from) {
  const size_t size = H5Tget_size(from->type), room = compressBound(CHUNK_ROWS * size);
  uint8_t *planes = allocate(CHUNK_ROWS * size), *compressed = allocate(room);
  double seconds = 0;
  for (size_t first = 0; first < from->rows; first += CHUNK_ROWS) {
    const size_t rows = from->rows - first < CHUNK_ROWS ? from->rows - first : CHUNK_ROWS;
    const uint8_t *values = (const uint8_t *)from->values + first * size;
    for (size_t i = 0; i < rows * size; i++) planes[i % size * rows + i / size] = values[i];
    const double begin = now();
    REQUIRE(compress2(compressed, &(uLongf){room}, planes, rows * size, 1) == Z_OK);
    seconds += now() - begin;
  }
  free(compressed);
  free(planes);
  return seconds;
}

int main(int argc, char **argv) {
  if (argc != 3) errx(2, "usage: zlib_alone FILE RUNS");
  hid_t input = H5Fopen(argv[1], H5F_ACC_RDONLY, H5P_DEFAULT);
  column columns[COLUMNS];
  for (int c = 0; c < COLUMNS; c++) columns[c] = read_column(input, names[c]);
  printf("%llu\n", (unsigned long long)columns[0].rows);
  for (long run = strtol(argv[2], NULL, 10); run > 0; run--) {
    double seconds = 0;
    for (int c = 0; c < COLUMNS; c++) seconds += time_column(&columns[c]);
    printf("%.6f\n", seconds);
  }
  for (int c = 0; c < COLUMNS; c++) free(columns[c].values);
  return 0;
}

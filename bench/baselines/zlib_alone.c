/* Stores the digis of one of Weft's files again, several times over, the usual way: H5Dwrite with
 * shuffle and zlib level 1, then a sync. Prints the seconds that took, and the digis in one pass.
 */
#include "baseline.h"

#include <hdf5.h>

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

static void write_column(hid_t file, const char *name, const column *from, hsize_t passes) {
  hsize_t chunk = CHUNK_ROWS, rows = passes * from->rows, unlimited = H5S_UNLIMITED;
  hid_t layout = H5Pcreate(H5P_DATASET_CREATE);
  REQUIRE(H5Pset_chunk(layout, 1, &chunk) >= 0 && H5Pset_shuffle(layout) >= 0 &&
          H5Pset_deflate(layout, 1) >= 0);
  hid_t memory = H5Screate_simple(1, &from->rows, NULL);
  hid_t space = H5Screate_simple(1, &rows, &unlimited);
  hid_t dataset = H5Dcreate2(file, name, from->type, space, H5P_DEFAULT, layout, H5P_DEFAULT);
  for (hsize_t first = 0; first < rows; first += from->rows) {
    REQUIRE(H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, NULL, &from->rows, NULL) >= 0);
    REQUIRE(H5Dwrite(dataset, from->type, memory, space, H5P_DEFAULT, from->values) >= 0);
  }
  REQUIRE(H5Dclose(dataset) >= 0);
}

int main(int argc, char **argv) {
  if (argc != 4) errx(2, "usage: write_hdf5 FROM TO PASSES");
  hid_t input = H5Fopen(argv[1], H5F_ACC_RDONLY, H5P_DEFAULT);
  column columns[COLUMNS];
  for (int c = 0; c < COLUMNS; c++) columns[c] = read_column(input, names[c]);

  double begin = now();
  hid_t output = H5Fcreate(argv[2], H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT);
  for (int c = 0; c < COLUMNS; c++)
    write_column(output, names[c], &columns[c], strtoull(argv[3], NULL, 10));
  REQUIRE(H5Fclose(output) >= 0);
  int file = open(argv[2], O_WRONLY);
  REQUIRE(file >= 0 && fsync(file) == 0 && close(file) == 0);
  printf("%.6f %llu\n", now() - begin, (unsigned long long)columns[0].rows);

  for (int c = 0; c < COLUMNS; c++) free(columns[c].values);
  return 0;
}

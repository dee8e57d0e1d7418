/* Writes that many bytes to a new file and syncs it. Prints the seconds that took. */
#include "baseline.h"

enum { BLOCK = 1 << 20 };

int main(int argc, char **argv) {
  if (argc != 3) errx(2, "usage: write_plain FILE BYTES");
  size_t left = strtoull(argv[2], NULL, 10);
  uint64_t *block = allocate(BLOCK), noise = 1; /* zeros could flatter a disk that compresses */
  for (size_t i = 0; i < BLOCK / sizeof *block; i++)
    block[i] = noise = noise * 0x9E3779B97F4A7C15 + 1;

  double begin = now();
  int file = open(argv[1], O_WRONLY | O_CREAT | O_EXCL, 0666);
  REQUIRE(file >= 0);
  while (left > 0) {
    ssize_t written = write(file, block, left < BLOCK ? left : BLOCK);
    REQUIRE(written > 0);
    left -= (size_t)written;
  }
  REQUIRE(fsync(file) == 0 && close(file) == 0);
  printf("%.6f\n", now() - begin);
  free(block);
  return 0;
}

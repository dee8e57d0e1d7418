/* Reads a file round and round for some seconds, each thread into a small buffer of its own.
 * Prints the bytes per second. */
#include "baseline.h"

#include <pthread.h>
#include <stdatomic.h>

enum { BLOCK = 512 << 10, SHARE = 16 * BLOCK };

typedef struct {
  int file;
  uint64_t shares;
  double end;
  atomic_uint_fast64_t next_share, bytes;
} reading;

static void *read_shares(void *data) {
  reading *job = data;
  void *block = allocate(BLOCK);
  while (now() < job->end) {
    uint64_t first = job->next_share++ % job->shares * SHARE, bytes = 0;
    for (uint64_t offset = first; offset < first + SHARE; offset += BLOCK) {
      ssize_t got = pread(job->file, block, BLOCK, (off_t)offset);
      REQUIRE(got >= 0);
      bytes += (uint64_t)got;
    }
    job->bytes += bytes;
  }
  free(block);
  return NULL;
}

int main(int argc, char **argv) {
  if (argc != 4) errx(2, "usage: read_parallel FILE THREADS SECONDS");
  reading job = {.file = open(argv[1], O_RDONLY)};
  REQUIRE(job.file >= 0);
  job.shares = (uint64_t)lseek(job.file, 0, SEEK_END) / SHARE + 1;
  size_t count = strtoull(argv[2], NULL, 10);
  pthread_t *threads = allocate(count * sizeof *threads);

  double begin = now();
  job.end = begin + strtod(argv[3], NULL);
  for (size_t i = 0; i < count; i++)
    REQUIRE(pthread_create(&threads[i], NULL, read_shares, &job) == 0);
  for (size_t i = 0; i < count; i++) pthread_join(threads[i], NULL);
  printf("%.1f\n", (double)job.bytes / (now() - begin));
  free(threads);
  return 0;
}

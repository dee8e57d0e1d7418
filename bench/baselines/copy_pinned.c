/* Events per second that the link carries between pinned memory and the first GPU. Both directions
 * run at once, in large pieces, with nothing to wait for. Prints one rate per run. */
#include "baseline.h"

#include <cuda_runtime_api.h>

#define CUDA(call)                                                                                 \
  do {                                                                                             \
    cudaError_t error = (call);                                                                    \
    if (error != cudaSuccess) errx(1, "%s: %s", #call, cudaGetErrorString(error));                 \
  } while (0)

enum { SMALL_PIECE = 64, LARGE_PIECE = 512, TRIAL_EVENTS = 4096 }; /* in events */

typedef struct {
  size_t event_bytes;
  void *host, *device;
  cudaStream_t stream;
} direction;

static direction direction_of(const char *event_bytes) {
  direction way = {.event_bytes = strtoull(event_bytes, NULL, 10)};
  size_t bytes = LARGE_PIECE * way.event_bytes + 1;
  CUDA(cudaMallocHost(&way.host, bytes));
  CUDA(cudaMalloc(&way.device, bytes));
  CUDA(cudaStreamCreateWithFlags(&way.stream, cudaStreamNonBlocking));
  memset(way.host, 1, bytes);
  return way;
}

static double rate(const direction *up, const direction *down, size_t piece, size_t events) {
  size_t done = 0;
  double begin = now();
  for (; done < events; done += piece) {
    CUDA(cudaMemcpyAsync(up->device, up->host, piece * up->event_bytes, cudaMemcpyHostToDevice,
                         up->stream));
    if (down->event_bytes)
      CUDA(cudaMemcpyAsync(down->host, down->device, piece * down->event_bytes,
                           cudaMemcpyDeviceToHost, down->stream));
  }
  CUDA(cudaDeviceSynchronize());
  return (double)done / (now() - begin);
}

int main(int argc, char **argv) {
  if (argc != 5) errx(2, "usage: copy_pinned BYTES_TO_DEVICE BYTES_TO_HOST SECONDS RUNS");
  direction up = direction_of(argv[1]), down = direction_of(argv[2]);
  rate(&up, &down, LARGE_PIECE, TRIAL_EVENTS); /* wakes the link */
  double small = rate(&up, &down, SMALL_PIECE, TRIAL_EVENTS);
  double large = rate(&up, &down, LARGE_PIECE, TRIAL_EVENTS);
  size_t piece = small > large ? SMALL_PIECE : LARGE_PIECE;
  size_t events = (size_t)(large * strtod(argv[3], NULL)) + 1;
  for (long run = strtol(argv[4], NULL, 10); run > 0; run--)
    printf("%.1f\n", rate(&up, &down, piece, events));
  return 0;
}

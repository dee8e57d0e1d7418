/* Rounds per second of four tiny kernels and a read-back on the first GPU, queued in one of these
 * ways. As many rounds are in flight as there are streams. Prints one rate per run.
 *
 *   launches  a call for each kernel and copy
 *   graph     a CUDA graph that never changes
 *   updated   the same, but each kernel gets its arguments anew, as it must for a new batch
 *   captured  the calls are captured each time, and the graph is updated from that */
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <err.h>
#include <string>
#include <vector>

#define CUDA(call)                                                                                 \
  do {                                                                                             \
    cudaError_t error = (call);                                                                    \
    if (error != cudaSuccess) errx(1, "%s: %s", #call, cudaGetErrorString(error));                 \
  } while (0)

enum { KERNELS = 4, STREAMS = 16 };

static __global__ void step(unsigned long long *value, unsigned round) {
  *value += round;
}

struct lane {
  cudaStream_t stream;
  cudaEvent_t done;
  unsigned long long *on_device, *on_host;
  cudaGraphExec_t graph;
  std::vector<cudaGraphNode_t> kernels;

  lane() {
    CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CUDA(cudaEventCreateWithFlags(&done, cudaEventDisableTiming));
    CUDA(cudaMalloc(&on_device, sizeof *on_device));
    CUDA(cudaMallocHost(&on_host, sizeof *on_host));
    cudaGraph_t model = capture(0);
    CUDA(cudaGraphInstantiateWithFlags(&graph, model, 0));
    cudaGraphNode_t nodes[KERNELS + 1];
    size_t count = KERNELS + 1;
    CUDA(cudaGraphGetNodes(model, nodes, &count));
    for (cudaGraphNode_t node : nodes) {
      cudaGraphNodeType type;
      CUDA(cudaGraphNodeGetType(node, &type));
      if (type == cudaGraphNodeTypeKernel) kernels.push_back(node);
    }
  }

  void launch(unsigned round) {
    for (int k = 0; k < KERNELS; k++) step<<<1, 1, 0, stream>>>(on_device, round);
    CUDA(cudaMemcpyAsync(on_host, on_device, sizeof *on_host, cudaMemcpyDeviceToHost, stream));
  }

  cudaGraph_t capture(unsigned round) {
    cudaGraph_t captured;
    CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    launch(round);
    CUDA(cudaStreamEndCapture(stream, &captured));
    return captured;
  }

  void queue(const std::string &way, unsigned round) {
    if (way == "updated") {
      void *arguments[] = {&on_device, &round};
      const cudaKernelNodeParams changed = {(void *)step, 1, 1, 0, arguments};
      for (cudaGraphNode_t node : kernels)
        CUDA(cudaGraphExecKernelNodeSetParams(graph, node, &changed));
    } else if (way == "captured") {
      cudaGraph_t captured = capture(round);
      cudaGraphExecUpdateResultInfo result;
      CUDA(cudaGraphExecUpdate(graph, captured, &result));
      CUDA(cudaGraphDestroy(captured));
    }
    if (way == "launches")
      launch(round);
    else
      CUDA(cudaGraphLaunch(graph, stream));
    CUDA(cudaEventRecord(done, stream));
  }
};

static double rate(std::vector<lane> &lanes, const std::string &way, double seconds) {
  using clock = std::chrono::steady_clock;
  const clock::time_point begin = clock::now();
  const auto elapsed = [&] { return std::chrono::duration<double>(clock::now() - begin).count(); };
  unsigned round = 0;
  while (elapsed() < seconds)
    for (lane &it : lanes) {
      CUDA(cudaEventSynchronize(it.done));
      it.queue(way, ++round);
    }
  CUDA(cudaDeviceSynchronize());
  return round / elapsed();
}

int main(int argc, char **argv) {
  if (argc != 4) errx(2, "usage: tiny_graph launches|graph|updated|captured SECONDS RUNS");
  std::vector<lane> lanes(STREAMS);
  rate(lanes, argv[1], 0.05);
  for (long run = strtol(argv[3], NULL, 10); run > 0; run--)
    printf("%.1f\n", rate(lanes, argv[1], strtod(argv[2], NULL)));
  return 0;
}

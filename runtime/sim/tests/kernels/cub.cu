// NVIDIA's own block-wide collectives. As in cooperation.cu, each kernel checks itself.
#include <assert.h>

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

static const int THREADS = 96;

extern "C" __global__ void reduce(unsigned *finished) {
  using Reduce = cub::BlockReduce<double, THREADS>;
  __shared__ Reduce::TempStorage storage;
  double sum = Reduce(storage).Sum(threadIdx.x + 0.5 * blockIdx.x);
  if (threadIdx.x == 0) assert(sum == THREADS * (THREADS - 1) / 2 + 0.5 * THREADS * blockIdx.x);
  __syncthreads();
  sum = Reduce(storage).Sum(1.0, 37);
  if (threadIdx.x == 0) assert(sum == 37);
  atomicAdd(finished, 1);
}

extern "C" __global__ void scan(unsigned *finished) {
  using Scan = cub::BlockScan<int, THREADS>;
  __shared__ Scan::TempStorage storage;
  int thread = threadIdx.x, before;
  Scan(storage).ExclusiveSum(thread, before);
  assert(before == thread * (thread - 1) / 2);
  atomicAdd(finished, 1);
}

// Threads that work together. Each kernel checks itself, and counts the threads that reach its end.
#include <assert.h>
#include <stdio.h>

#include "portable.h"

#define LANE (threadIdx.x % 32)
static const u32 ALL = ~0u;

KERNEL void shuffles(u32 *finished) {
  assert(__shfl_sync(ALL, LANE * 3, 5) == 15);
  assert(__shfl_sync(ALL, LANE, 9, 8) == LANE / 8 * 8 + 1);
  assert(__shfl_up_sync(ALL, LANE, 2, 16) == (LANE % 16 < 2 ? LANE : LANE - 2));
  assert(__shfl_down_sync(ALL, LANE, 3, 4) == (LANE % 4 ? LANE : LANE + 3));
  assert(__shfl_xor_sync(ALL, LANE + 0.5, 6) == (LANE ^ 6) + 0.5);
  // One mask, met at two instructions.
  if (LANE % 2) assert(__shfl_xor_sync(ALL, LANE, 1) == LANE + 99);
  else assert(__shfl_xor_sync(ALL, LANE + 100, 3) == (LANE ^ 3));
  atomicAdd(finished, 1);
}

KERNEL void votes(u32 *finished) {
  assert(__ballot_sync(ALL, LANE % 4 == 1) == 0x22222222);
  assert(__all_sync(ALL, LANE < 32) && !__all_sync(ALL, LANE) && __any_sync(ALL, !LANE) && !__uni_sync(ALL, LANE));
  u32 peers = __match_any_sync(ALL, (u64)(LANE / 8) << 40);
  assert(peers == 0xffu << LANE / 8 * 8);
  assert(__reduce_add_sync(peers, LANE % 8) == 28 && __reduce_min_sync(peers, -(int)LANE) == -(int)(LANE | 7));
  int same;
  assert(__match_all_sync(peers, LANE / 8, &same) == peers && same);
  if (LANE < 5) assert(__activemask() == 31 && __ballot_sync(31, 1) == 31);
  atomicAdd(finished, 1);
}

KERNEL void barriers(u32 *finished) {
  __shared__ u32 slots[1024];
  for (u32 round = 1; round < 4; round++) {
    slots[threadIdx.x] = threadIdx.x * round;
    __syncthreads();
    u32 other = (threadIdx.x + 37) % blockDim.x;
    assert(slots[other] == other * round);
    assert(__syncthreads_count(threadIdx.x % 4 == 0) == blockDim.x / 4);
  }
  assert(__syncthreads_or(threadIdx.x == 70) && !__syncthreads_and(threadIdx.x != 70));
  // Warp 0 produces and warp 1 consumes, through a named barrier.
  if (threadIdx.x < 32) {
    slots[LANE] = 1000 + LANE;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else if (threadIdx.x < 64) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    assert(slots[31 - LANE] == 1031 - LANE);
  }
  // Lanes of one warp at different instructions of one barrier.
  if (LANE % 3) asm volatile("barrier.sync 2; // first" ::: "memory");
  else asm volatile("barrier.sync 2; // second" ::: "memory");
  atomicAdd(finished, 1);
}

__device__ struct { int least, greatest; u32 wrapped, bits; u64 wide; float single; double twice; } totals = {5, -5};

KERNEL void atomics(u32 *finished) {
  __shared__ int in_block;
  if (threadIdx.x == 0) in_block = 0;
  __syncthreads();
  int id = GLOBAL_THREAD, count = gridDim.x * blockDim.x;
  atomicSub(&in_block, 2), atomicMin(&totals.least, -id), atomicMax(&totals.greatest, id);
  atomicInc(&totals.wrapped, 6), atomicOr(&totals.bits, 1u << LANE), atomicAdd(&totals.wide, 1ull << 33);
  atomicAdd(&totals.single, 0.5f), atomicAdd(&totals.twice, 0.25);
  __syncthreads();
  assert(in_block == -2 * (int)blockDim.x);
  __threadfence();
  if (atomicAdd(finished, 1) < count - 1) return;
  __threadfence();
  assert(totals.least == 1 - count && totals.greatest == count - 1 && totals.wrapped == count % 7);
  assert(totals.bits == ALL && totals.wide == (u64)count << 33);
  assert(totals.single == count / 2 && totals.twice == count / 4);
}

__device__ int lock;

// Lanes of one warp hold and want the lock at the same time.
KERNEL void spin_lock(u32 *finished) {
  while (atomicCAS(&lock, 0, 1)) {}
  __threadfence();
  *(volatile u32 *)finished = *(volatile u32 *)finished + 1;
  __threadfence();
  atomicExch(&lock, 0);
}

__device__ u32 blocks_arrived;

// Needs every block to be resident at once.
KERNEL void grid_barrier(u32 *finished) {
  if (threadIdx.x == 0) {
    atomicAdd(&blocks_arrived, 1);
    while (*(volatile u32 *)&blocks_arrived < gridDim.x) {}
  }
  __syncthreads();
  atomicAdd(finished, 1);
}

KERNEL void heap(u32 *finished) {
  u32 count = 1 + LANE, *values = (u32 *)malloc(count * sizeof *values);
  for (u32 i = 0; i < count; i++) values[i] = GLOBAL_THREAD;
  __syncthreads();
  assert(values[0] == GLOBAL_THREAD && values[LANE] == GLOBAL_THREAD && !malloc(1ull << 40));
  free(values);
  atomicAdd(finished, 1);
}

// NVIDIA's libm is full of bit tricks, approximations and directed rounding.
KERNEL void library(u32 *finished) {
  double x = 0.01 * (GLOBAL_THREAD + 1);
  float y = x;
  assert(fabs(log(exp(x)) - x) < 1e-13 && fabs(hypot(sin(x * 1e9), cos(x * 1e9)) - 1) < 1e-14);
  assert(fabs(pow(cbrt(x), 3) - x) < 1e-13 && fabs(tan(atan(x)) - x) < 1e-12 && fabs(erf(x) + erfc(x) - 1) < 1e-14);
  assert(fabsf(logf(expf(y)) - y) < 1e-5f && fabsf(hypotf(sinf(y * 1e6f), cosf(y * 1e6f)) - 1) < 1e-5f);
  assert(fabsf(__expf(__logf(y)) - y) < 1e-4f && fabsf(rsqrtf(y) * sqrtf(y) - 1) < 1e-5f);
  atomicAdd(finished, 1);
}

KERNEL void print(u32 *finished) {
  if (GLOBAL_THREAD == 3)
    printf("%d|%5.2f|%-4s|%llx|%c|%hhd|%*d|%.2s|%%\n", -7, 2.5, "ab", 1ull << 40, 'z', 257, 3, 9, "xyz");
  atomicAdd(finished, 1);
}

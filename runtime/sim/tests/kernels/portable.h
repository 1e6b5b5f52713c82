// Lets one source be compiled by nvcc as CUDA, by clang as C for NVPTX, and by the host's compiler.
#pragma once

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef long long i64;

#if defined(__CUDACC__)
#define DEVICE __device__
#define KERNEL extern "C" __global__
#define GLOBAL_THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#elif defined(__NVPTX__)
#define DEVICE
#define KERNEL __attribute__((nvptx_kernel))
#define GLOBAL_THREAD \
  (__nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x())
#else
#define DEVICE
#endif

#define NOINLINE DEVICE __attribute__((noinline))

// The workloads of tests/programs/kernels as a CUDA programmer would write them, on CUB's
// collectives: 16-byte loads with four in flight, and one pass for each reduction.
#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>
#include "shared.h"

#define KERNEL extern "C" __global__ __launch_bounds__(THREADS) void
#define EACH(i, n) for (auto i = decltype(n)(blockIdx.x * THREADS + threadIdx.x); i < (n); i += gridDim.x * THREADS)

template <class T> struct alignas(16) Vector {
  static constexpr int size = 16 / sizeof(T);
  T at[size];
};

// Calls visit(index, a[index], b[index]) for every element. Arrays come from cuMemAlloc, so they are aligned.
template <int IN_FLIGHT, class T, class Visit> __device__ void stream(const T *__restrict__ a, const T *__restrict__ b, long n, Visit visit) {
  constexpr int size = Vector<T>::size, tile = THREADS * IN_FLIGHT * size;
  long tiles = n / tile;
  for (long t = blockIdx.x; t < tiles; t += gridDim.x) {
    long first = t * tile + threadIdx.x * size;
    Vector<T> x[IN_FLIGHT], y[IN_FLIGHT];
#pragma unroll
    for (int k = 0; k < IN_FLIGHT; k++) {
      x[k] = *(const Vector<T> *)(a + first + k * THREADS * size);
      y[k] = b ? *(const Vector<T> *)(b + first + k * THREADS * size) : x[k];
    }
#pragma unroll
    for (int k = 0; k < IN_FLIGHT * size; k++)
      visit(first + k / size * THREADS * size + k % size, x[k / size].at[k % size], y[k / size].at[k % size]);
  }
  for (long i = tiles * tile + blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS)
    visit(i, a[i], b ? b[i] : a[i]);
}

template <class T, class Visit> __device__ void stream_one(const T *a, long n, Visit visit) {
  stream<4>(a, (const T *)nullptr, n, [&](long i, T x, T) { visit(i, x); });
}

template <class T, class Visit> __device__ void stream_two(const T *a, const T *b, long n, Visit visit) {
  __builtin_assume(b);
  stream<2>(a, b, n, visit);
}

// Each block leaves a partial result, and the last to finish combines them.
template <class T, class Combine> __device__ void reduce(T value, T identity, Combine combine, Scratch *scratch, T *result) {
  using Block = cub::BlockReduce<T, THREADS>;
  __shared__ typename Block::TempStorage storage;
  __shared__ bool is_last;
  T *partials = (T *)scratch->partials;
  value = Block(storage).Reduce(value, combine);
  if (threadIdx.x == 0) {
    partials[blockIdx.x] = value;
    __threadfence();
    is_last = atomicInc(&scratch->finished, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last)
    return;
  __threadfence();
  value = identity;
  for (unsigned i = threadIdx.x; i < gridDim.x; i += THREADS)
    value = combine(value, partials[i]);
  value = Block(storage).Reduce(value, combine);
  if (threadIdx.x == 0)
    *result = value;
}

template <class T> __device__ void sum(T value, Scratch *scratch, T *result) { reduce(value, T(0), cuda::std::plus<>(), scratch, result); }

KERNEL argmax(const float *x, long n, Scratch *scratch, Best *result) {
  auto better = [](Best a, Best b) { return BETTER(a, b); };
  Best none = {-INFINITY, -1}, top = none;
  stream_one(x, n, [&](long i, float value) { top = better(top, {value, i}); });
  reduce(top, none, better, scratch, result);
}

KERNEL cg_start(double *x, const double *b, double *r, double *p, int n, Scratch *scratch, double *result) {
  double rr = 0;
  EACH(i, n) x[i] = 0, r[i] = p[i] = b[i], rr += b[i] * b[i];
  sum(rr, scratch, result);
}

KERNEL cg_apply(double *__restrict__ q, const double *__restrict__ p, int n, Scratch *scratch, double *result) {
  double pq = 0;
  EACH(i, n) pq += p[i] * (q[i] = 4 * p[i] - (i > 0 ? p[i - 1] : 0) - (i < n - 1 ? p[i + 1] : 0));
  sum(pq, scratch, result);
}

KERNEL cg_step(double2 *__restrict__ x, double2 *__restrict__ r, const double2 *p, const double2 *q, double alpha, int pairs, Scratch *scratch, double *result) {
  double next = 0;
  EACH(i, pairs) {
    double2 xi = x[i], ri = r[i], pi = p[i], qi = q[i];
    x[i] = {xi.x + alpha * pi.x, xi.y + alpha * pi.y};
    r[i] = ri = {ri.x - alpha * qi.x, ri.y - alpha * qi.y};
    next += ri.x * ri.x + ri.y * ri.y;
  }
  sum(next, scratch, result);
}

KERNEL cg_turn(double2 *p, const double2 *r, double beta, int pairs) {
  EACH(i, pairs) {
    double2 pi = p[i], ri = r[i];
    p[i] = {ri.x + beta * pi.x, ri.y + beta * pi.y};
  }
}

KERNEL complex_dot(const double2 *a, const double2 *b, long n, Scratch *scratch, double2 *result) {
  double2 total = {0, 0};
  stream_two(a, b, n, [&](long, double2 x, double2 y) { total.x += x.x * y.x - x.y * y.y, total.y += x.x * y.y + x.y * y.x; });
  reduce(total, {0, 0}, [](double2 x, double2 y) { return double2{x.x + y.x, x.y + y.y}; }, scratch, result);
}

KERNEL count_bytes(const unsigned *words, long n, unsigned wanted, Scratch *scratch, long *result) {
  unsigned found = 0;
  stream_one(words, n / 4, [&](long, unsigned word) { found += __popc(__vcmpeq4(word, wanted * 0x01010101u)) / 8; });
  if (blockIdx.x == 0 && threadIdx.x < n % 4)
    found += ((const unsigned char *)words)[n / 4 * 4 + threadIdx.x] == wanted;
  sum<long>(found, scratch, result);
}

KERNEL dot(const double *a, const double *b, long n, Scratch *scratch, double *result) {
  double total = 0;
  stream_two(a, b, n, [&](long, double x, double y) { total += x * y; });
  sum(total, scratch, result);
}

KERNEL histogram(int *bins, const unsigned char *pixels, long n) {
  __shared__ int own[THREADS];
  own[threadIdx.x] = 0;
  __syncthreads();
  stream_one(pixels, n, [&](long, unsigned char pixel) { atomicAdd(&own[pixel], 1); });
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

KERNEL jacobi(double *__restrict__ next, const double *__restrict__ grid, int n, Scratch *scratch, double *result) {
  double change = 0;
  for (int i = 1 + blockIdx.x; i < n - 1; i += gridDim.x)
    for (int j = 1 + threadIdx.x; j < n - 1; j += THREADS) {
      const double *at = grid + (long)i * n + j;
      double mean = next[at - grid] = 0.25 * (at[-n] + at[n] + at[-1] + at[1]);
      change = fmax(change, fabs(mean - *at));
    }
  reduce(change, 0.0, cuda::maximum<>(), scratch, result);
}

KERNEL lookup(const Point *grids, long n, Scratch *scratch, long *result) {
  long count = 0;
  EACH(particle, n) count += scatters(grids, particle);
  sum(count, scratch, result);
}

// Calls visit(row, lane, sum_over_lanes) with one warp for each row.
template <class T, class Visit> __device__ void each_row(long rows, Visit visit) {
  using Warp = cub::WarpReduce<T>;
  __shared__ typename Warp::TempStorage storage[THREADS / 32];
  for (long row = (blockIdx.x * THREADS + threadIdx.x) / 32; row < rows; row += gridDim.x * (THREADS / 32))
    visit(row, int(threadIdx.x % 32), [&](T value, auto combine) { return Warp(storage[threadIdx.x / 32]).Reduce(value, combine); });
}

KERNEL matvec(double *y, const double *__restrict__ a, const double *__restrict__ x, int n) {
  each_row<double>(n, [&](long row, int lane, auto over_lanes) {
    const double2 *pairs = (const double2 *)(a + row * n);
    double total = 0;
    for (int k = lane; k < n / 2; k += 32) {
      double2 u = pairs[k], v = ((const double2 *)x)[k];
      total += u.x * v.x + u.y * v.y;
    }
    total = over_lanes(total, cuda::std::plus<>());
    if (lane == 0)
      y[row] = total;
  });
}

KERNEL nbody(float *out, const float4 *__restrict__ bodies, int n) {
  EACH(i, n) {
    float4 at = bodies[i];
    float total = 0;
    for (int j = 0; j < n; j++) {
      float4 other = bodies[j];
      float dx = other.x - at.x, dy = other.y - at.y, dz = other.z - at.z;
      total += other.w / sqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
    }
    out[i] = total;
  }
}

KERNEL softmax(float4 *__restrict__ out, const float4 *__restrict__ in, long rows) {
  constexpr int vectors = WIDTH / 4;
  each_row<float>(rows, [&](long row, int lane, auto over_lanes) {
    const float4 *x = in + row * vectors;
    float top = -INFINITY, total = 0;
    for (int i = lane; i < vectors; i += 32)
      top = fmaxf(fmaxf(top, fmaxf(x[i].x, x[i].y)), fmaxf(x[i].z, x[i].w));
    top = __shfl_sync(~0u, over_lanes(top, cuda::maximum<>()), 0);
    for (int i = lane; i < vectors; i += 32)
      total += expf(x[i].x - top) + expf(x[i].y - top) + expf(x[i].z - top) + expf(x[i].w - top);
    float scale = 1 / __shfl_sync(~0u, over_lanes(total, cuda::std::plus<>()), 0);
    for (int i = lane; i < vectors; i += 32)
      out[row * vectors + i] = {expf(x[i].x - top) * scale, expf(x[i].y - top) * scale, expf(x[i].z - top) * scale, expf(x[i].w - top) * scale};
  });
}

KERNEL spmv(double *y, const int *__restrict__ start, const int *__restrict__ column, const double *__restrict__ value, const double *__restrict__ x, int n) {
  each_row<double>(n, [&](long row, int lane, auto over_lanes) {
    double total = 0;
    for (int k = start[row] + lane; k < start[row + 1]; k += 32)
      total += value[k] * x[column[k]];
    total = over_lanes(total, cuda::std::plus<>());
    if (lane == 0)
      y[row] = total;
  });
}

KERNEL stats(const float *x, long n, Scratch *scratch, Stats *result) {
  auto merge = [](Stats a, Stats b) { return Stats{a.sum + b.sum, fminf(a.low, b.low), fmaxf(a.high, b.high), a.positive + b.positive}; };
  Stats none = {0, INFINITY, -INFINITY, 0}, all = none;
  stream_one(x, n, [&](long, float value) { all = merge(all, {value, value, value, value > 0}); });
  reduce(all, none, merge, scratch, result);
}

KERNEL stencil(float *__restrict__ out, const float *__restrict__ in, int n) {
  for (int line = blockIdx.x; line < (n - 2) * (n - 2); line += gridDim.x)
    for (int x = 1 + threadIdx.x; x < n - 1; x += THREADS) {
      long at = ((long)(1 + line / (n - 2)) * n + 1 + line % (n - 2)) * n + x;
      out[at] = BLEND(in + at, n);
    }
}

KERNEL time_step(const double *speed, const double *width, long n, Scratch *scratch, double *result) {
  double step = INFINITY;
  stream_two(speed, width, n, [&](long, double s, double w) { step = fmin(step, w / sqrt(1 + s * s)); });
  reduce(step, (double)INFINITY, cuda::minimum<>(), scratch, result);
}

KERNEL scale(float4 *out, const float4 *in, long vectors) {
  EACH(i, vectors) {
    float4 x = in[i];
    out[i] = {2 * x.x, 2 * x.y, 2 * x.z, 2 * x.w};
  }
}

KERNEL triad(float4 *a, const float4 *b, const float4 *c, float factor, long vectors) {
  EACH(i, vectors) {
    float4 x = b[i], y = c[i];
    a[i] = {x.x + factor * y.x, x.y + factor * y.y, x.z + factor * y.z, x.w + factor * y.w};
  }
}

// Runs and checks one of the CUDA kernels, on the same data as its OpenMP version.
// Usage: WORKLOAD=NAME PROGRAM SIZE [REPEATS], beside kernels.ptx. SIZE must be a multiple of 4.
#define _GNU_SOURCE
#include "../../programs/kernels/bench.h"
#include "shared.h"
#include <cuda.h>
#include <dlfcn.h>

static CUmodule module;
static CUdeviceptr scratch;
// Pinned, so that a kernel hands its result over without a copy.
static void *result;
static int multiprocessors;

static void check(CUresult status) {
  if (status)
    exit(printf("the driver gave error %d\n", status));
}

static CUdeviceptr upload(const void *data, size_t bytes) {
  CUdeviceptr copy;
  check(cuMemAlloc(&copy, bytes));
  check(data ? cuMemcpyHtoD(copy, data, bytes) : cuMemsetD8(copy, 0, bytes));
  return copy;
}

static void *download(CUdeviceptr data, size_t bytes) {
  void *copy = malloc(bytes);
  check(cuMemcpyDtoH(copy, data, bytes));
  return copy;
}

// Launches enough blocks for `threads`, up to as many as run at once, and waits.
#define LAUNCH(name, threads, ...)                                                                \
  do {                                                                                            \
    static CUfunction kernel;                                                                     \
    static int resident;                                                                          \
    if (!kernel) {                                                                                \
      check(cuModuleGetFunction(&kernel, module, #name));                                         \
      check(cuOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, THREADS, 0));          \
    }                                                                                             \
    int blocks = fmin(fmin(((threads) + THREADS - 1) / THREADS, resident * multiprocessors), MOST_BLOCKS); \
    check(cuLaunchKernel(kernel, blocks, 1, 1, THREADS, 1, 1, 0, 0, (void *[]){__VA_ARGS__}, 0)); \
    check(cuStreamSynchronize(0));                                                                \
  } while (0)

// Declares the array `name`, with element i set to `value`, and its device copy `name##_d`.
#define INPUT(type, name, count, ...)         \
  type *name = malloc((count) * sizeof(type)); \
  for (long i = 0; i < (count); i++)          \
    name[i] = __VA_ARGS__;                    \
  CUdeviceptr name##_d = upload(name, (count) * sizeof(type))
#define OUTPUT(type, name, count) CUdeviceptr name##_d = upload(0, (count) * sizeof(type))
#define FETCH(type, name, count) type *name = download(name##_d, (count) * sizeof(type))
#define EACH(i, n) for (long i = 0; i < (n); i++)
#define WORKLOAD(name) void name(int argc, char **argv, long n)
#define REDUCED &scratch, &result

WORKLOAD(argmax) {
  INPUT(float, x, n, noise(i));
  TIME(LAUNCH(argmax, n / 16, &x_d, &n, REDUCED));
  long want = 0;
  EACH(i, n) want = x[i] > x[want] ? i : want;
  expect(((Best *)result)->index, want, 0);
}

static void solve(CUdeviceptr x, CUdeviceptr b, CUdeviceptr r, CUdeviceptr p, CUdeviceptr q, int n) {
  int pairs = n / 2;
  LAUNCH(cg_start, n, &x, &b, &r, &p, &n, REDUCED);
  EACH(step, 25) {
    double rr = *(double *)result;
    LAUNCH(cg_apply, n, &q, &p, &n, REDUCED);
    double alpha = rr / *(double *)result;
    LAUNCH(cg_step, pairs, &x, &r, &p, &q, &alpha, &pairs, REDUCED);
    double beta = *(double *)result / rr;
    LAUNCH(cg_turn, pairs, &p, &r, &beta, &pairs);
  }
}

WORKLOAD(cg) {
  INPUT(double, b, n, noise(i));
  OUTPUT(double, x, n);
  OUTPUT(double, r, n);
  OUTPUT(double, p, n);
  OUTPUT(double, q, n);
  TIME(solve(x_d, b_d, r_d, p_d, q_d, n));
  FETCH(double, x, n);
  EACH(i, n) expect(4 * x[i] - (i > 0 ? x[i - 1] : 0) - (i < n - 1 ? x[i + 1] : 0), b[i], 1e-9);
}

WORKLOAD(complex_dot) {
  INPUT(double, a, 2 * n, noise(2 * i));
  INPUT(double, b, 2 * n, noise(2 * i + 1));
  TIME(LAUNCH(complex_dot, n / 2, &a_d, &b_d, &n, REDUCED));
  double imaginary = 0;
  EACH(i, n) imaginary += a[2 * i] * b[2 * i + 1] + a[2 * i + 1] * b[2 * i];
  expect(((double *)result)[1], imaginary, 1e-9);
}

WORKLOAD(count_bytes) {
  INPUT(unsigned char, text, n, noise(i) * 64);
  unsigned wanted = '\n';
  TIME(LAUNCH(count_bytes, n / 64, &text_d, &n, &wanted, REDUCED));
  long want = 0;
  EACH(i, n) want += text[i] == wanted;
  expect(*(long *)result, want, 0);
}

WORKLOAD(dot) {
  INPUT(double, a, n, noise(i));
  INPUT(double, b, n, noise(n + i));
  TIME(LAUNCH(dot, n / 4, &a_d, &b_d, &n, REDUCED));
  double want = 0;
  EACH(i, n) want += a[i] * b[i];
  expect(*(double *)result, want, 1e-9);
}

WORKLOAD(histogram) {
  INPUT(unsigned char, pixels, n, noise(i) * noise(n + i) * THREADS);
  OUTPUT(int, bins, THREADS);
  int got[THREADS];
  TIME(check(cuMemsetD8(bins_d, 0, sizeof got)); LAUNCH(histogram, n / 64, &bins_d, &pixels_d, &n); check(cuMemcpyDtoH(got, bins_d, sizeof got)));
  EACH(i, n) got[pixels[i]]--;
  EACH(bin, THREADS) expect(got[bin], 0, 0);
}

WORKLOAD(jacobi) {
  INPUT(double, grid, n * n, noise(i));
  OUTPUT(double, next, n * n);
  TIME(LAUNCH(jacobi, n * THREADS, &next_d, &grid_d, &n, REDUCED));
  double want = 0;
  EACH(i, n - 2) EACH(j, n - 2) {
    double *at = grid + (i + 1) * n + j + 1;
    want = fmax(want, fabs(0.25 * (at[-n] + at[n] + at[-1] + at[1]) - *at));
  }
  expect(*(double *)result, want, 1e-12);
}

WORKLOAD(lookup) {
  INPUT(Point, grids, NUCLIDES * POINTS, (Point){(i % POINTS + noise(i) / 2) / (POINTS - 1) - 0.5 / POINTS, 1, noise(2 * i), noise(2 * i + 1)});
  TIME(LAUNCH(lookup, n, &grids_d, &n, REDUCED));
  long want = 0;
#pragma omp parallel for reduction(+ : want)
  EACH(particle, n) want += scatters(grids, particle);
  expect(*(long *)result, want, 1e-6);
}

WORKLOAD(matvec) {
  INPUT(double, a, n * n, noise(i));
  INPUT(double, x, n, noise(n * n + i));
  OUTPUT(double, y, n);
  TIME(LAUNCH(matvec, n * 32, &y_d, &a_d, &x_d, &n));
  FETCH(double, y, n);
  EACH(row, n) {
    double want = 0;
    EACH(k, n) want += a[row * n + k] * x[k];
    expect(y[row], want, 1e-9);
  }
}

WORKLOAD(nbody) {
  INPUT(float, bodies, 4 * n, noise(i));
  OUTPUT(float, out, n);
  TIME(LAUNCH(nbody, n, &out_d, &bodies_d, &n));
  FETCH(float, out, n);
  float want = 0;
  for (float *other = bodies; other < bodies + 4 * n; other += 4)
    want += other[3] / sqrt(pow(other[0] - bodies[0], 2) + pow(other[1] - bodies[1], 2) + pow(other[2] - bodies[2], 2) + 0.01);
  expect(out[0], want, 1e-3);
}

WORKLOAD(round_trip) {
  INPUT(float, in, n, noise(i));
  OUTPUT(float, out, n);
  FETCH(float, out, n);
  long vectors = n / 4;
  TIME(check(cuMemcpyHtoD(in_d, in, 4 * n)); LAUNCH(scale, vectors, &out_d, &in_d, &vectors); check(cuMemcpyDtoH(out, out_d, 4 * n)));
  EACH(i, n) expect(out[i], 2 * in[i], 0);
}

WORKLOAD(softmax) {
  INPUT(float, in, n * WIDTH, 8 * noise(i));
  OUTPUT(float, out, n * WIDTH);
  TIME(LAUNCH(softmax, n * 32, &out_d, &in_d, &n));
  FETCH(float, out, n * WIDTH);
  EACH(row, n) {
    double total = 0;
    EACH(i, WIDTH) total += exp(in[row * WIDTH + i]);
    expect(out[row * WIDTH] * total / exp(in[row * WIDTH]), 1, 1e-4);
  }
}

WORKLOAD(spmv) {
  INPUT(int, start, n + 1, i ? start[i - 1] + (int)(noise(i - 1) * 54) : 0);
  long row = 0, entries = start[n];
  INPUT(int, column, entries, ({ while (start[row + 1] <= i) row++; (row + (int)(noise(i) * 500)) % n; }));
  INPUT(double, value, entries, noise(entries + i));
  INPUT(double, x, n, noise(n + i));
  OUTPUT(double, y, n);
  TIME(LAUNCH(spmv, n * 32, &y_d, &start_d, &column_d, &value_d, &x_d, &n));
  FETCH(double, y, n);
  EACH(i, n) {
    double want = 0;
    for (int k = start[i]; k < start[i + 1]; k++)
      want += value[k] * x[column[k]];
    expect(y[i], want, 1e-9);
  }
}

WORKLOAD(stats) {
  INPUT(float, x, n, noise(i) - 0.25);
  TIME(LAUNCH(stats, n / 16, &x_d, &n, REDUCED));
  Stats want = {0, INFINITY, -INFINITY, 0}, *got = result;
  EACH(i, n) want = (Stats){want.sum + x[i], fminf(want.low, x[i]), fmaxf(want.high, x[i]), want.positive + (x[i] > 0)};
  expect(got->sum, want.sum, 1e-9);
  expect(got->high - got->low + got->positive, want.high - want.low + want.positive, 0);
}

WORKLOAD(stencil) {
  INPUT(float, in, n * n * n, noise(i));
  OUTPUT(float, out, n * n * n);
  TIME(LAUNCH(stencil, n * n * THREADS, &out_d, &in_d, &n));
  FETCH(float, out, n * n * n);
  EACH(z, n - 2) EACH(y, n - 2) EACH(x, n - 2) {
    long at = ((z + 1) * n + y + 1) * n + x + 1;
    expect(out[at], BLEND(in + at, n), 1e-6);
  }
}

WORKLOAD(time_step) {
  INPUT(double, speed, n, 5 * noise(i));
  INPUT(double, width, n, 1 + noise(n + i));
  TIME(LAUNCH(time_step, n / 4, &speed_d, &width_d, &n, REDUCED));
  double want = INFINITY;
  EACH(i, n) want = fmin(want, width[i] / sqrt(1 + speed[i] * speed[i]));
  expect(*(double *)result, want, 1e-12);
}

WORKLOAD(triad) {
  INPUT(float, b, n, noise(i));
  INPUT(float, c, n, noise(n + i));
  OUTPUT(float, a, n);
  long vectors = n / 4;
  TIME(LAUNCH(triad, vectors, &a_d, &b_d, &c_d, &(float){3}, &vectors));
  FETCH(float, a, n);
  EACH(i, n) expect(a[i], b[i] + 3.0 * c[i], 1e-6);
}

WORKLOAD(device_copy) {
  OUTPUT(char, from, n);
  OUTPUT(char, to, n);
  TIME(check(cuMemcpyDtoDAsync(to_d, from_d, n, 0)); check(cuStreamSynchronize(0)));
}

WORKLOAD(pinned_round_trip) {
  OUTPUT(float, copy, n);
  void *pinned;
  check(cuMemAllocHost(&pinned, 4 * n));
  TIME(check(cuMemcpyHtoD(copy_d, pinned, 4 * n)); check(cuMemcpyDtoH(pinned, copy_d, 4 * n)));
}

static void load_kernels(void) {
  static char ptx[1 << 22];
  FILE *file = fopen("kernels.ptx", "r");
  check(!file || !fread(ptx, 1, sizeof ptx - 1, file));
  check(cuModuleLoadData(&module, ptx));
}

int main(int argc, char **argv) {
  CUdevice device;
  CUcontext context;
  check(cuInit(0));
  check(cuDeviceGet(&device, 0));
  check(cuDevicePrimaryCtxRetain(&context, device));
  check(cuCtxSetCurrent(context));
  check(cuDeviceGetAttribute(&multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device));
  check(cuMemAllocHost(&result, 64));
  scratch = upload(0, sizeof(Scratch));
  load_kernels();
  WORKLOAD((*workload)) = dlsym(RTLD_DEFAULT, getenv("WORKLOAD"));
  check(!workload);
  workload(argc, argv, argument(argc, argv, 1, 0));
  puts("ok");
}

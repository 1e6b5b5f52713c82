// Stands between a program and the CUDA driver, and prints the time that its kernels take while
// KERNEL_CLOCK is set, so that every compiler's kernels are timed alike. It is linked with the real
// driver, as libreal.so, which therefore answers every other call.
#define _GNU_SOURCE
#include <cuda.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

CUresult cuLaunchKernel(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                        CUstream stream, void **parameters, void **extra) {
  static __typeof__(cuLaunchKernel) *launch;
  static CUevent start, end;
  if (!launch) {
    launch = dlsym(dlopen("libreal.so", RTLD_NOW), "cuLaunchKernel");
    cuEventCreate(&start, 0);
    cuEventCreate(&end, 0);
    puts("launching");
  }
  int is_on = getenv("KERNEL_CLOCK") != NULL;
  if (is_on)
    cuEventRecord(start, stream);
  CUresult status = launch(kernel, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared, stream, parameters, extra);
  float milliseconds;
  if (is_on && !status && !cuEventRecord(end, stream) && !cuEventSynchronize(end) &&
      !cuEventElapsedTime(&milliseconds, start, end))
    printf("launch_us %.2f\n", 1000 * milliseconds);
  return status;
}

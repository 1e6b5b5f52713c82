// A first kernel: approximates pi by adding up a hundred thousand thin strips under a curve.
//
//   ompcc run samples/01_first_kernel.c
#include <omp.h>
#include <stdio.h>

int main(void) {
  const long strips = 100000;
  double area = 0;
  int on_host = 1;

  // target             moves the loop to the GPU,
  // teams distribute   deals its iterations to teams of threads,
  // parallel for       deals each team's share to its threads, and
  // reduction          gives each thread a sum of its own and adds those up at the end.
#pragma omp target teams distribute parallel for reduction(+ : area) map(from : on_host)
  for (long i = 0; i < strips; i++) {
    double x = (i + 0.5) / strips;
    area += 4 / (1 + x * x) / strips;
    if (i == 0)
      on_host = omp_is_initial_device();
  }

  printf("pi is about %.9f, computed on the %s\n", area, on_host ? "host" : "device");
}

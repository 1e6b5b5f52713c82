#include "vector.h"
#include <omp.h>
#include <stdlib.h>

// scale.c has a function of this name too.
static double apply(double x) { return scaled(x) + omp_is_initial_device(); }

void fill(double *values, int count) {
#pragma omp target teams distribute parallel for map(present, alloc : values[0 : count])
  for (int i = 0; i < count; i++)
    values[i] = apply(i);
}

double sum(const double *values, int count) {
  double total = 0;
#pragma omp target teams distribute parallel for map(present, alloc : values[0 : count]) reduction(+ : total)
  for (int i = 0; i < count; i++)
    total += values[i];
  return total;
}

double sum_of_scaled(int count) {
  double *values = malloc(count * sizeof *values), total;
  scale = 3;
#pragma omp target update to(scale)
#pragma omp target data map(alloc : values[0 : count])
  {
    fill(values, count);
    total = sum(values, count);
  }
  free(values);
  return total;
}

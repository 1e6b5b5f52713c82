// Maps an array itself, and has the library's kernels work on it.
#include "vector.h"
#include <stdio.h>

int main(void) {
  double values[100], total;
#pragma omp target data map(alloc : values)
  {
    fill(values, 100);
#pragma omp target
    values[0] = 50;
    total = sum(values, 100);
  }
  puts(total == 5000 && sum_of_scaled(100) == 14850 ? "ok" : "wrong");
}

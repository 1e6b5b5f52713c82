// Mapping: the GPU has a memory of its own, and map clauses say what travels there and back.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int n = 1000;
  float scale = 2, offsets[4] = {0, 10, 20, 30};
  float *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
  for (int i = 0; i < n; i++)
    x[i] = i;

#pragma omp target teams distribute parallel for map(to : x[0 : n]) map(from : y[0 : n])
  for (int i = 0; i < n; i++)
    y[i] = scale * x[i] + offsets[i % 4];

  printf("y[999] is %g\n", y[999]);
  free(x);
  free(y);
}

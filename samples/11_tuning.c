// Tuning: the same work twice, with a schedule that suits a CPU and with the compiler's own.
#include <stdio.h>

enum { N = 1 << 16 };
float x[N], y[N];

int main(void) {
  for (int i = 0; i < N; i++)
    x[i] = i;

#pragma omp target data map(to : x) map(y)
  {
#pragma omp target teams distribute parallel for num_teams(4) schedule(static) map(to : x)
    for (int i = 0; i < N; i++)
      y[i] += x[i];

#pragma omp target teams distribute parallel for num_teams(4) map(to : x)
    for (int i = 0; i < N; i++)
      y[i] += x[i];
  }

  printf("y[21] is %g\n", y[21]);
}

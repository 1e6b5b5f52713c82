// flags: -w
#include <omp.h>

int main(void) {
  int total = 0, shifted[257] = {0};
#pragma omp target teams distribute parallel for map(tofrom : total)
  for (int i = 0; i < 256; i++)
    total += i; // finding: data race on 'total'; map(tofrom; more times

#pragma omp target teams num_teams(1) map(from : shifted)
  {
    int stage[64];
#pragma omp parallel num_threads(64)
    {
      int thread = omp_get_thread_num();
      stage[thread] = thread;
      shifted[thread] = stage[63 - thread]; // finding: data race on 'stage'; races.c:16; races.c:17
    }
  }

  // Only neighbours race, which one thread would run together if it took 16 bytes at a time.
  static int values[4096], halves[2048];
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 4096; i++)
    halves[i / 2] = values[i]; // finding: data race on 'halves'

#pragma omp target teams distribute parallel for
  for (int i = 0; i < 256; i++)
    total += i; // finding: data race on 'total'
}

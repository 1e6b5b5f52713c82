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
}

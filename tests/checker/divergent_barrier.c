#include <omp.h>

int main(void) {
  int done[64];
#pragma omp target parallel num_threads(64) map(from : done)
  {
    if (omp_get_thread_num() < 10) {
#pragma omp barrier // finding: only 10 of the team's 64 threads reach this barrier
    }
    done[omp_get_thread_num()] = 1;
  }
}

// A reduction within one warp: 32 threads add up their own numbers.
#include <omp.h>
#include <stdio.h>

int main(void) {
  int sum = 0;
#pragma omp target parallel num_threads(32) reduction(+ : sum)
  sum += omp_get_thread_num();

  printf("0 + 1 + ... + 31 = %d\n", sum);
}

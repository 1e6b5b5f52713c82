// Waves of 64 lanes: the same source suits both vendors, but floating-point sums may round differently.
#include <stdio.h>

int main(void) {
  float sum = 0;
#pragma omp target parallel for num_threads(256) reduction(+ : sum)
  for (int i = 1; i <= 256; i++)
    sum += 1.0f / i;

  printf("1 + 1/2 + ... + 1/256 = %.7f\n", sum);
}

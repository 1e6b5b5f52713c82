// A reduction across teams: counts the odd digits in the squares of the first 50,000 numbers.
#include <stdio.h>

int main(void) {
  int odd = 0;
#pragma omp target teams distribute parallel for num_teams(96) reduction(+ : odd)
  for (long i = 0; i < 50000; i++)
    for (long rest = i * i; rest > 0; rest /= 10)
      odd += rest % 2;

  printf("%d odd digits\n", odd);
}

// A word left out of a combined construct is named.
void f(int *x) {
#pragma omp target teams distribute for // error: E0400 put 'parallel' before it
  for (int i = 0; i < 9; i++)
    x[i] = 0;
#pragma omp target teams parallel for // error: E0400 put 'distribute' before it
  for (int i = 0; i < 9; i++)
    x[i] = 0;
}

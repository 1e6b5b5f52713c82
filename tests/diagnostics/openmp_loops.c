// Loops whose iterations cannot be counted in advance.
void loops(int n) {
  int i;
#pragma omp target parallel for
  while (n) {} // error: E0420 has to follow
#pragma omp target parallel for collapse(2)
  for (i = 0; i < n; i++)
    (void)i; // error: E0420 more nested 'for' loops than the 1 here
#pragma omp target parallel for
  for (; i < n; i++) {} // error: E0421 setting one counter
#pragma omp target parallel for
  for (double x = 0; x < n; x++) {} // error: E0421 an integer or a pointer
#pragma omp target parallel for
  for (i = 0; i < 1e3; i++) {} // error: E0421 single comparison
#pragma omp target parallel for
  for (i = 1; i < n; i *= 2) {} // error: E0421 add to or subtract from 'i'
#pragma omp target parallel for
  for (i = 0; i < n; i--) {} // error: E0421 towards its bound
#pragma omp target parallel for
  for (i = 0; i != n; i += 2) {} // error: E0421 by 1 or -1
#pragma omp target parallel for
  for (i = 1; i < n; i += i) {} // error: E0421 cannot depend on it
#pragma omp target parallel for collapse(2)
  for (i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (j > i)
        break; // error: E0421 'break' cannot leave
#pragma omp target
#pragma omp unroll full // error: E0421 constant length
  for (i = 0; i < n; i++) {}
}

// What would silently go wrong, and so is refused.
typedef struct {
  int sum, bins[4];
} Totals;

int refused(Totals totals, int *a, int n) {
  static int calls;
#pragma omp declare target enter(calls) // error: E0470 move it to file scope
#pragma omp declare target enter(n) // error: E0404 a function or a static variable
#pragma omp target data map(a[0:n])
  if (n > 3)
    return 1; // error: E0212 'return' leaves an OpenMP construct
#pragma omp target parallel for reduction(+: totals.sum) // error: E0430 reduce a local variable
  for (int i = 0; i < n; i++)
    totals.sum += i;
#pragma omp target parallel for reduction(inscan, +: a[0:2]) // error: E0470 a scan of an array
  for (int i = 0; i < n; i++) {
    a[0] += i;
#pragma omp scan inclusive(a[0:2])
    totals.bins[i] = a[0];
  }
#pragma omp target parallel for reduction(inscan, +: n) // error: E0412 needs a 'scan' directive
  for (int i = 0; i < 4; i++)
    n += i;
#pragma omp target
  {
    static __attribute__((address_space(3))) int tile[4]; // error: E0214 'address_space'
    tile[0] = n;
  }
  return 0;
}

// A missing reduction gets a warning in each of its common shapes.
double fmax(double, double);

double slips(double *a, double *total, int n) {
  double sum = 0, top = 0, low = 0;
  int count = 0;
#pragma omp target teams distribute parallel for map(a[0:n], total[0:1], sum, top, low, count)
  for (int i = 0; i < n; i++) {
    sum = a[i] + sum; // warning: W0503 reduction(+: sum)
    *total += a[i]; // warning: W0503 reduction(+: total[0])
    top = fmax(top, a[i]); // warning: W0503 reduction(max: top)
    low = low < a[i] ? low : a[i]; // warning: W0503 reduction(min: low)
    if (a[i] * a[i] < 1)
      count++; // warning: W0503 reduction(+: count)
    if (a[i] > top)
      top = a[i]; // warning: W0503 reduction(max: top)
  }
#pragma omp target parallel map(sum)
#pragma omp for
  for (int i = 0; i < n; i++)
    sum += i; // warning: W0503 'sum'
#pragma omp target teams map(sum)
#pragma omp distribute
  for (int i = 0; i < n; i++) {
#pragma omp parallel for reduction(+: sum) // warning: W0503 reduction(+: sum)
    for (int j = 0; j < n; j++)
      sum += j;
  }
  return sum + top + low + count;
}

double meant(double *a, int n) {
  double sum = 0;
#pragma omp target teams distribute reduction(+: sum) map(a[0:n])
  for (int i = 0; i < n; i++) {
    double *own = a + i;
    double partial = 0;
#pragma omp parallel for reduction(+: partial)
    for (int j = 0; j < n; j++)
      partial += j;
    *own += partial;
    sum += partial;
    if (i == n - 1)
      a[0] += 1;
  }
#pragma omp target parallel reduction(+: sum)
  {
    double mine = 0;
#pragma omp for
    for (int i = 0; i < n; i++) {
      mine += i;
      sum += i;
    }
    sum += mine;
  }
  return sum;
}

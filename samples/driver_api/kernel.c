// Device code with no host program: launch.py supplies that.
double dot(const double *a, const double *b, long n) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : a[0 : n], b[0 : n])
  for (long i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}

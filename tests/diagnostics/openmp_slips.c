// The classic slips get a warning, and the programs that mean it do not.
double slips(double *p, int n) {
  int done = 0, scratch = 0;
  double sum = 0, lost = 0;
#pragma omp target
  done = 1; // warning: W0501 'done', which is never copied back
#pragma omp target
#pragma omp teams distribute reduction(+: lost) // warning: W0501 'lost'
  for (int i = 0; i < n; i++)
    lost += i;
#pragma omp target map(p) // warning: W0502 the pointer 'p'
  p[0] = 1;
#pragma omp target teams distribute parallel for map(sum)
  for (int i = 0; i < n; i++)
    sum += i; // warning: W0503 reduction(+: sum)

#pragma omp target
  scratch = 1;
  scratch = 2;
#pragma omp target firstprivate(n)
  n = 0;
#pragma omp target map(p, p[0:n])
  p[0] = 1;
#pragma omp target teams distribute parallel for map(sum)
  for (int i = 0; i < n; i++) {
    if (i == 0)
      sum += 1;
  }
  return done + scratch + sum + lost + n;
}

void omp_set_lock(void *), omp_unset_lock(void *);
static void take(void *lock) { omp_set_lock(lock); }

int guarded_by_a_wrapper(void *lock) {
  int count = 0;
#pragma omp target parallel for map(count) is_device_ptr(lock)
  for (int i = 0; i < 9; i++) {
    take(lock);
    count++;
    omp_unset_lock(lock);
  }
  return count;
}

void never_converges(void) {
  double change = 1;
  while (change > 1e-6) {
#pragma omp target
    change /= 2; // warning: W0501 'change'
  }
}

int flag_set_in_a_shared_loop(const int *x, int n) {
  int found = 0;
#pragma omp target teams distribute parallel for map(to : x[0 : n])
  for (int i = 0; i < n; i++)
    if (x[i] < 0)
      found = 1; // warning: W0501 never copied back
  return found;
}

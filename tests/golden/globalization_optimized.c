// flags: -O2
// Optimisation moves a shared local to static shared memory, and folds the runtime away.
int omp_get_thread_num(void);

void share(int *out) {
#pragma omp target map(from : out[0 : 1])
  {
    int local[256];
#pragma omp parallel
    local[omp_get_thread_num()] = 1;
    *out = local[0];
  }
}

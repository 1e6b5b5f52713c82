// flags: -O0 --exec-mode=generic
// Workers write the main thread's local, so it comes from __kmpc_alloc_shared.
void share(int *out) {
#pragma omp target map(from : out[0 : 1])
  {
    int local;
#pragma omp parallel num_threads(1)
    local = 1;
    *out = local;
  }
}

// flags: -O0 --exec-mode=generic
// The kernel's parallel regions are known, so the workers call them directly.
void two_regions(int *out) {
#pragma omp target map(from : out[0 : 2])
  {
#pragma omp parallel num_threads(1)
    out[0] = 1;
#pragma omp parallel num_threads(1)
    out[1] = 2;
  }
}

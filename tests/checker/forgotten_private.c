// flags: -w
// A plain build gives each thread its own 'j', but OpenMP does not.
int main(void) {
  int i, j, sums[64];
#pragma omp target teams distribute parallel for map(from : sums)
  for (i = 0; i < 64; i++)
    for (j = 0, sums[i] = 0; j < 1; j++) sums[i] += j; // finding: data race on 'j'
}

// flags: -O2
// A combined construct is one grid-stride loop, with no barrier and no call.
void scatter(float *out, int n) {
#pragma omp target teams distribute parallel for map(from : out[0 : 100 * n])
  for (int i = 0; i < n; i++)
    out[100L * i] = 1;
}

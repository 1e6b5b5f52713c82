// A seven-point stencil over three collapsed loops.
#include "bench.h"
#define AT(z, y, x) (((long)(z) * n + (y)) * n + (x))

static float blend(const float *in, int n, int z, int y, int x) {
  return 0.4f * in[AT(z, y, x)] + 0.1f * (in[AT(z, y, x - 1)] + in[AT(z, y, x + 1)] + in[AT(z, y - 1, x)] +
                                          in[AT(z, y + 1, x)] + in[AT(z - 1, y, x)] + in[AT(z + 1, y, x)]);
}

static void diffuse(float *out, const float *in, int n) {
#pragma omp target teams distribute parallel for collapse(3)
  for (int z = 1; z < n - 1; z++)
    for (int y = 1; y < n - 1; y++)
      for (int x = 1; x < n - 1; x++)
        out[AT(z, y, x)] = blend(in, n, z, y, x);
}

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 37);
  long cells = AT(n, 0, 0);
  float *in = malloc(cells * sizeof *in), *out = calloc(cells, sizeof *out);
  for (long i = 0; i < cells; i++)
    in[i] = noise(i);
#pragma omp target data map(tofrom : out[0 : cells]) map(to : in[0 : cells])
  TIME(diffuse(out, in, n));
  for (int z = 1; z < n - 1; z++)
    for (int y = 1; y < n - 1; y++)
      for (int x = 1; x < n - 1; x++)
        expect(out[AT(z, y, x)], blend(in, n, z, y, x), 1e-6);
  puts("ok");
}

// Cross-section lookups, as in Monte Carlo transport: a search, then scattered reads.
#include "bench.h"
#define POINTS 4096
#define NUCLIDES 16

typedef struct { double energy, total, elastic, absorption; } Point;

static int search(const Point *grid, double energy) {
  int low = 0, high = POINTS - 1;
  while (high - low > 1) {
    int middle = (low + high) / 2;
    if (grid[middle].energy > energy)
      high = middle;
    else
      low = middle;
  }
  return low;
}

// Whether scattering is likelier than absorption for this particle.
static int scatters(const Point *grids, long particle) {
  double energy = noise(particle), elastic = 0, absorption = 0;
  for (int nuclide = 0; nuclide < 4 + particle % (NUCLIDES - 3); nuclide++) {
    const Point *low = grids + nuclide * POINTS + search(grids + nuclide * POINTS, energy), *high = low + 1;
    double share = (energy - low->energy) / (high->energy - low->energy);
    elastic += low->elastic + share * (high->elastic - low->elastic);
    absorption += low->absorption + share * (high->absorption - low->absorption);
  }
  return elastic > absorption;
}

static long lookup(const Point *grids, long n) {
  long count = 0;
#pragma omp target teams distribute parallel for reduction(+ : count) map(to : grids[0 : NUCLIDES * POINTS])
  for (long particle = 0; particle < n; particle++)
    count += scatters(grids, particle);
  return count;
}

int main(int argc, char **argv) {
  long n = argument(argc, argv, 1, 1009), want = 0, got = 0;
  Point *grids = malloc(NUCLIDES * POINTS * sizeof *grids);
  for (int i = 0; i < NUCLIDES * POINTS; i++)
    grids[i] = (Point){(i % POINTS + noise(i) / 2) / (POINTS - 1) - 0.5 / POINTS, 1, noise(2 * i), noise(2 * i + 1)};
#pragma omp parallel for reduction(+ : want)
  for (long particle = 0; particle < n; particle++)
    want += scatters(grids, particle);
#pragma omp target data map(to : grids[0 : NUCLIDES * POINTS])
  TIME(got = lookup(grids, n));
  expect(got, want, 1e-6);
  puts("ok");
}

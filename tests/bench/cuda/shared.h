// What the CUDA kernels and their host program both need.
#ifndef SHARED_H
#define SHARED_H
#ifdef __CUDACC__
#define BOTH __device__ static inline
#else
#define BOTH static inline
#endif

enum { THREADS = 256, MOST_BLOCKS = 4096, WIDTH = 1000, POINTS = 4096, NUCLIDES = 16 };

typedef struct { double partials[4 * MOST_BLOCKS]; unsigned finished; } Scratch;
typedef struct { float value; long index; } Best;
typedef struct { double sum; float low, high; int positive; } Stats;
typedef struct { double energy, total, elastic, absorption; } Point;

#define BETTER(a, b) (b.value > a.value || (b.value == a.value && b.index < a.index) ? b : a)
#define BLEND(p, n) (0.4f * *(p) + 0.1f * ((p)[-1] + (p)[1] + (p)[-(n)] + (p)[n] + (p)[-(long)(n) * (n)] + (p)[(long)(n) * (n)]))

BOTH double energy_of(unsigned long particle) {
  particle = (particle + 1) * 0x9E3779B97F4A7C15ul;
  return (double)((particle ^ particle >> 31) * 0xD6E8FEB86659FD93ul >> 11) * 0x1p-53;
}

BOTH int scatters(const Point *grids, long particle) {
  double energy = energy_of(particle), elastic = 0, absorption = 0;
  for (int left = 4 + particle % (NUCLIDES - 3); left > 0; left--, grids += POINTS) {
    int below = 0;
    for (int above = POINTS - 1; above - below > 1;) {
      int middle = (below + above) / 2, is_above = grids[middle].energy > energy;
      above = is_above ? middle : above, below = is_above ? below : middle;
    }
    Point a = grids[below], b = grids[below + 1];
    double share = (energy - a.energy) / (b.energy - a.energy);
    elastic += a.elastic + share * (b.elastic - a.elastic);
    absorption += a.absorption + share * (b.absorption - a.absorption);
  }
  return elastic > absorption;
}
#endif

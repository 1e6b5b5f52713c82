// flags: -O0
// The atomic is guarded, between two barriers, and its result is shared with the team.
void take_ticket(int *next, int *out) {
#pragma omp target map(next[0 : 1], out[0 : 8])
  if (__atomic_fetch_add(next, 1, __ATOMIC_RELAXED) == 0) {
#pragma omp parallel num_threads(1)
    *out = 1;
  }
}

// Pseudo-random numbers. Those with a state of the caller's give the sequences that glibc gives.
#include "libc.h"

static u64 position = 1;

void srand(unsigned seed) { __atomic_store_n(&position, seed, __ATOMIC_RELAXED); }

// SplitMix64, whose step is one atomic addition, so that any number of threads may share it.
int rand(void) {
  u64 bits = __atomic_add_fetch(&position, 0x9e3779b97f4a7c15, __ATOMIC_RELAXED);
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return (bits ^ bits >> 31) >> 33;
}

void srandom(unsigned seed) { srand(seed); }
long random(void) { return rand(); }

static u32 next_bits(unsigned *state, int count) {
  *state = *state * 1103515245 + 12345;
  return *state >> 16 & ((1 << count) - 1);
}

int rand_r(unsigned *state) {
  u32 high = next_bits(state, 11), middle = next_bits(state, 10);
  return high << 20 | middle << 10 | next_bits(state, 10);
}

// POSIX's 48-bit generator.
static u64 step48(u64 state) { return (state * 0x5deece66d + 11) & 0xffffffffffff; }

static u64 next48(unsigned short state[3]) {
  u64 next = step48(state[0] | (u64)state[1] << 16 | (u64)state[2] << 32);
  state[0] = next, state[1] = next >> 16, state[2] = next >> 32;
  return next;
}

static u64 shared48;

static u64 next_shared48(void) {
  u64 state = __atomic_load_n(&shared48, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(&shared48, &state, step48(state), 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    ;
  return step48(state);
}

void srand48(long seed) { __atomic_store_n(&shared48, (u64)(u32)seed << 16 | 0x330e, __ATOMIC_RELAXED); }

double erand48(unsigned short state[3]) { return next48(state) * 0x1p-48; }
long nrand48(unsigned short state[3]) { return next48(state) >> 17; }
long jrand48(unsigned short state[3]) { return (int)(next48(state) >> 16); }
double drand48(void) { return next_shared48() * 0x1p-48; }
long lrand48(void) { return next_shared48() >> 17; }
long mrand48(void) { return (int)(next_shared48() >> 16); }

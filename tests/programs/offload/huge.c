// Loops beyond 2^32 iterations and sections beyond 4 GiB. The simulator gets small ones, unless
// BITS is defined.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned long Word;

static int failures;

static void expect(int line, Word got, Word wanted) {
  if (got != wanted && ++failures)
    printf("line %d: got %lu, expected %lu\n", line, got, wanted);
}
#define EXPECT(got, wanted) expect(__LINE__, got, wanted)

// Of 0, 1, 4 ... (n - 1)^2. An iteration that is lost, repeated or truncated changes it.
static Word sum_of_squares(Word n) { return (unsigned __int128)n * (n - 1) * (2 * n - 1) / 6; }

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define VISIT(index) sum += (Word)(index) * (Word)(index)
// The loop must visit each of 0 to count - 1.
#define CHECK(count, directive, ...)                                                               \
  do {                                                                                             \
    Word sum = 0;                                                                                  \
    PRAGMA(omp target teams directive reduction(+ : sum))                                          \
    __VA_ARGS__;                                                                                   \
    EXPECT(sum, sum_of_squares(count));                                                            \
  } while (0)

static void schedules(long n) {
#define EACH for (long i = 0; i < n; i++) VISIT(i)
  CHECK(n, distribute parallel for, EACH);
  CHECK(n, distribute parallel for schedule(static), EACH);
  CHECK(n, distribute parallel for simd schedule(static, 1000), EACH);
  CHECK(n, distribute parallel for schedule(dynamic, 1000), EACH);
  CHECK(n, distribute parallel for schedule(guided), EACH);
  CHECK(n, distribute parallel for num_teams(2) dist_schedule(static, n - 7), EACH);
  CHECK(n, distribute, EACH);
  CHECK(n, loop, EACH);
}

static void loop_forms(long n, int side) {
  CHECK(n, distribute parallel for, for (Word i = 3 * n; i >= 3; i -= 3) VISIT(i / 3 - 1));
  CHECK((long)side * side, distribute parallel for collapse(2),
        for (int i = 0; i < side; i++) for (int j = 0; j < side; j++) VISIT((long)i * side + j));
  CHECK(2 * n, distribute parallel for collapse(2),
        for (char i = 0; i < 2; i++) for (long j = 0; j < n; j++) VISIT(i * n + j));
  CHECK(3 * n, distribute, for (int i = 0; i < 3; i++) {
    PRAGMA(omp parallel for reduction(+ : sum))
    for (long j = 0; j < n; j++) VISIT(i * n + j);
  });

  long last = 0;
#pragma omp target teams distribute parallel for lastprivate(last) map(from : last)
  for (long i = 0; i < n; i++)
    last = i;
  EXPECT(last, n - 1);
}

static unsigned char byte_at(Word i) { return i % 251; }

static void sections(long n) {
  // A small GPU, or a small host, cannot take part.
  void *room = omp_target_alloc(n, omp_get_default_device());
  omp_target_free(room, omp_get_default_device());
  unsigned char *bytes = room ? malloc(n) : 0;
  if (!bytes) {
    puts("skipped the sections: too little memory");
    return;
  }
  Word total = 0, wrong = 0, sum = 0, tail = 0;
#pragma omp target teams distribute parallel for map(from : bytes[0 : n])
  for (long i = 0; i < n; i++)
    bytes[i] = byte_at(i);
  for (long i = 0; i < n; i++)
    total += bytes[i], wrong += bytes[i] != byte_at(i);
  EXPECT(wrong, 0);

#pragma omp target data map(to : bytes[0 : n])
  {
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (long i = 0; i < n; i++)
      sum += bytes[i];
    bytes[n - 2] = 255;
#pragma omp target update to(bytes[n - 2 : 1])
#pragma omp target teams distribute parallel for
    for (long i = 0; i < n; i++)
      bytes[i] ^= 1;
#pragma omp target map(to : bytes[n - 3 : 3]) map(from : tail)
    tail = bytes[n - 2] << 8 | bytes[n - 1];
  }
  EXPECT(sum, total);
  EXPECT(tail, 254 << 8 | (byte_at(n - 1) ^ 1));
  free(bytes);
}

int main(void) {
#ifdef BITS
  int bits = BITS;
#else
  const char *device = getenv("OMPCC_DEVICE");
  int bits = device && strcmp(device, "sim") == 0 ? 12 : 32;
#endif
  long n = (1L << bits) + 1237;
  schedules(n);
  loop_forms(n, (1 << bits / 2) + 3);
  sections(n);
  if (!failures)
    puts("ok");
  return failures != 0;
}

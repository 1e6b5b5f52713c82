// What a region maps with no clause, with `defaultmap`, and through mappers.
#include "check.h"

typedef struct {
  int length, *data;
} Vector;
#pragma omp declare mapper(Vector v) map(v, v.data[0 : v.length])

typedef struct {
  int scale;
  Vector parts[2];
} Pair;

static const int primes[] = {2, 3, 5};
int linked[2] = {1, 2};
#pragma omp declare target link(linked)

static void bump_linked(void) { linked[1] += 10; }

int main(void) {
  int first[2] = {1, 2}, second[3] = {3, 4, 5};
  Pair pair = {10, {{2, first}, {3, second}}};
#pragma omp target
  for (int part = 0; part < 2; part++)
    for (int i = 0; i < pair.parts[part].length; i++)
      pair.parts[part].data[i] *= pair.scale + primes[i];
  EXPECT(first[1] + second[2], 26 + 75);
  EXPECT(pair.parts[1].data == second, 1);

  struct { int count, named, *items; } list = {2, 0, first};
#pragma omp target map(list.items[0 : 2])
  list.items[0] = list.count++;
#pragma omp target map(list.named)
  list.named = list.count;
  EXPECT(10 * first[0] + list.named, 23);

  struct { int copied_in, result; unsigned read : 3, written : 3; } flags = {1, 0, 5, 0}, *pointer = &flags;
#pragma omp target map(to : flags.copied_in) map(from : flags.result)
  flags.result = flags.read + flags.copied_in++;
#pragma omp target map(to : pointer->result)
  pointer->written = pointer->result;
  EXPECT(10 * flags.written + flags.copied_in, 61);

  // Only the bytes of a bit-field move with it, whatever lies around them.
  struct { int in, scratch; unsigned low : 5, wide : 14, high : 5; int unused, out; } mixed = {1, 2, 3, 4, 5, 6, 7};
  int *alias = &mixed.unused;
#pragma omp target map(to : mixed.in) map(alloc : mixed.scratch) map(from : mixed.out) map(to : alias[0 : 1])
  {
    mixed.out = mixed.scratch = mixed.in = *alias = 9;
    mixed.wide = 10000 + mixed.low;
  }
  EXPECT(100 * mixed.in + 10 * mixed.scratch + mixed.unused, 126);
  EXPECT(100 * mixed.low + 10 * mixed.high + mixed.out, 359);
  EXPECT(mixed.wide, 10003);

  int scalar = 1;
#pragma omp target defaultmap(tofrom : scalar) defaultmap(firstprivate : aggregate)
  scalar = ++second[0];
  EXPECT(scalar - second[0], 1);

#pragma omp target
  {
    linked[0]++;
    bump_linked();
  }
  EXPECT(linked[0] + linked[1], 14);
  return finish();
}

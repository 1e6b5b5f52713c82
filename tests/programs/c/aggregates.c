// Structs and unions as values, bit-fields, initialisers and variadic calls.
#include "check.h"
#include <stdarg.h>
#include <string.h>

struct pair { int first; double second; };
struct text { char letters[6]; };
struct bits { char before; int small : 3; unsigned wide : 21; _Bool flag : 1; long large : 41; char after; };
struct __attribute__((packed)) tight { char tag; long value; unsigned low : 3; unsigned long spread : 64; struct pair pair; };

static int *literal = (int[]){6};
#pragma omp declare target(literal)

static struct pair swapped(struct pair pair) {
  pair = (struct pair){pair.second, pair.first};
  return pair;
}

static struct pair swapped_through(const struct pair *pair) { return swapped(*pair); }

static struct text greeting(void) { return (struct text){"hi"}; }

static double weigh(const char *kinds, va_list list) {
  double sum = 0;
  for (; *kinds; kinds++)
    sum += *kinds == 'i'   ? va_arg(list, int)
           : *kinds == 'd' ? va_arg(list, double)
           : *kinds == 't' ? va_arg(list, struct text).letters[1]
           : *kinds == 'z' ? __imag__ va_arg(list, double _Complex)
                           : va_arg(list, struct pair).second;
  return sum;
}

static double twice(const char *kinds, ...) {
  va_list list, again;
  va_start(list, kinds);
  va_copy(again, list);
  double sum = weigh(kinds, list) + weigh(kinds, again);
  va_end(again);
  va_end(list);
  return sum;
}

static void values(void) {
  struct pair a = {one, 2}, b = swapped(a), c;
  CHECK(a.first == 1 && b.first == 2 && b.second == 1);
  a = swapped_through(&a);
  CHECK(a.first == 2 && a.second == 1);
  c = b = zero ? a : (struct pair){.second = 5};
  CHECK(c.first == 0 && c.second == 5 && b.second == 5);
  CHECK(greeting().letters[one] == 'i' && greeting().letters[5 * one] == 0);
  struct pair (*indirect)(struct pair) = one ? swapped : 0;
  CHECK(indirect(c).first == 5);
  CHECK(twice("") == 0 && twice("idtipz", (char)one, 0.5f, greeting(), 2, c, __builtin_complex(1.0, 3.0)) == 233);

  union { float real; unsigned bits; } pun = {one};
  unsigned copied;
  memcpy(&copied, &pun.real, sizeof copied);
  CHECK(pun.bits == 0x3f800000 && copied == pun.bits);
}

static void bit_fields(void) {
  struct bits bits = {.before = 7, .after = 9};
  CHECK((bits.small = 5 * one) == -3 && (bits.wide = -one) == 0x1fffff && (bits.flag = 4 * one) == 1);
  bits.large = -((long)one << 40);
  CHECK(bits.wide++ == 0x1fffff && bits.wide == 0 && (bits.small -= 2) == 3);
  CHECK(bits.large == -(1L << 40) && bits.flag && bits.before == 7 && bits.after == 9);

  struct tight tight[2] = {[1] = {1, -2L * one, 5, 0x8123456789abcdefUL * one}};
  tight[one].pair = swapped((struct pair){3, 4});
  tight[one].spread += 1;
  CHECK(tight[one].value == -2 && tight[one].low == 5 && tight[one].spread == 0x8123456789abcdf0UL);
  CHECK(tight[one].pair.first == 4 && tight[zero].spread == 0);
}

static void initialisers(void) {
  for (int round = 0; round < 2; round++) {
    short table[24] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, -19};
    int sparse[9] = {[2 ... 4] = 1, [3] = 8 * one};
    CHECK(table[18 * one] == -19 && table[19 * one] == 0 && table[23 * one] == 0);
    CHECK(sparse[2 * one] == 1 && sparse[3 * one] == 8 && sparse[8 * one] == 0);
    table[18] = table[23] = sparse[8] = 1;
  }
  static struct link { struct link *next; const char *name; int **number; } ring = {&ring, "ring" + 1, &literal};
  CHECK(ring.next->next == &ring && ring.name[zero] == 'i' && ++**ring.number == 7);
  { static int count = 1; CHECK(count++ == 1); }
  { static int count = 5; CHECK(count++ == 5); }
  CHECK(L"wide"[2 * one] == 'd');
  _Alignas(64) char aligned[3];
  CHECK(((unsigned long)aligned + zero) % 64 == 0);
}

static void run(void) {
  values();
  bit_fields();
  initialisers();
}

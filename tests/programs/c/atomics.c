// C's atomic objects and the builtins under contention, and bit-fields beside other threads' bytes.
#include "check.h"

enum { COUNT = 70 };

static void objects(void) {
  _Atomic int count = 0;
  _Atomic unsigned char wrapped = 250;
  _Atomic unsigned long power = 1;
  _Atomic float quarters = 0;
  _Atomic short halves = 0;
  _Atomic _Bool any = 0;
  long cells[COUNT] = {0}, *_Atomic cursor = cells;
  _Atomic float _Complex turned = 0;
#pragma omp parallel for num_threads(COUNT)
  for (int i = 0; i < COUNT; i++) {
    count += i;
    wrapped++;
    power *= i % 2 ? 2 : 1;
    quarters -= 0.25;
    halves += 1.5;
    any |= i == 40;
    *cursor++ = 1;
    turned += __builtin_complex(1.0f, -1.0f);
  }
  CHECK(count == COUNT * (COUNT - 1) / 2 && wrapped == 64 && power == 1UL << COUNT / 2);
  CHECK(quarters == -17.5f && halves == COUNT && any && turned == __builtin_complex(70.0f, -70.0f));
  CHECK(cursor == cells + COUNT && cells[0] == 1 && cells[COUNT - 1] == 1);

  struct point { short x, y; } first = {1, 2};
  _Atomic struct point shared;
  shared = first;
  struct point second = shared;
  CHECK(second.x == 1 && second.y == 2);
}

static void builtins(void) {
  int winners = 0, owner = -1;
  unsigned mask = 0;
#pragma omp parallel for num_threads(COUNT)
  for (int i = 0; i < COUNT; i++) {
    int expected = -1;
    if (__atomic_compare_exchange_n(&owner, &expected, i, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
      __sync_fetch_and_add(&winners, 1);
    __atomic_fetch_or(&mask, 1U << i % 32, __ATOMIC_RELAXED);
  }
  CHECK(winners == 1 && owner >= 0 && mask == ~0U);
  CHECK(__atomic_nand_fetch(&mask, 0xff, __ATOMIC_SEQ_CST) == ~0xffU);
  CHECK(__atomic_exchange_n(&mask, 3, __ATOMIC_SEQ_CST) == ~0xffU && __atomic_load_n(&mask, __ATOMIC_ACQUIRE) == 3);
}

static void neighbours(void) {
  struct { char before; unsigned field : 12; char after; } word = {0};
#pragma omp parallel for num_threads(COUNT)
  for (int i = 0; i < COUNT; i++)
    for (int round = 0; round < 20; round++) {
      if (i == 0)
        ((volatile __typeof__(word) *)&word)->field++;
      else if (i == 35)
        ++*(volatile char *)&word.before;
      else if (i == 69)
        ++*(volatile char *)&word.after;
    }
  CHECK(word.before == 20 && word.field == 20 && word.after == 20);
}

static void run(void) {
  objects();
  builtins();
  neighbours();
}

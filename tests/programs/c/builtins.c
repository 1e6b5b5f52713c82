// gcc's builtins, each on constants and on values known only at run time.
#include "check.h"
#include <limits.h>
#include <stdatomic.h>

#define BOTH_WAYS(builtin, argument, expected)                                                     \
  CHECK(builtin(argument) == (expected) && builtin((argument) * one) == (expected))

static void bits(void) {
  BOTH_WAYS(__builtin_clz, 0x100, 23);
  BOTH_WAYS(__builtin_clzll, 0x100, 55);
  BOTH_WAYS(__builtin_ctzl, 1L << 40, 40);
  BOTH_WAYS(__builtin_popcount, -1, 32);
  BOTH_WAYS(__builtin_parityl, 7L << 40, 1);
  BOTH_WAYS(__builtin_ffs, 0, 0);
  BOTH_WAYS(__builtin_ffsll, 1L << 35, 36);
  BOTH_WAYS(__builtin_clrsb, -4, 29);
  BOTH_WAYS(__builtin_clrsbl, 0, 63);
  BOTH_WAYS(__builtin_bswap16, 0x1234, 0x3412);
  BOTH_WAYS(__builtin_bswap64, 0x0102030405060708, 0x0807060504030201);
}

static void overflow(void) {
  int i;
  unsigned char byte;
  long l;
  unsigned long u, most = ULONG_MAX * one;
  CHECK(__builtin_add_overflow(INT_MAX, one, &i) && i == INT_MIN);
  CHECK(!__builtin_add_overflow(-one, 256u, &byte) && byte == 255);
  CHECK(__builtin_sub_overflow(0u, one, &u) && u == most && !__builtin_sub_overflow(0u, one, &l));
  CHECK(__builtin_mul_overflow(most, most, &l) && l == 1 && __builtin_mul_overflow(most, most, &u));
  CHECK(!__builtin_mul_overflow(LONG_MIN, -one, &u) && __builtin_smull_overflow(LONG_MIN, -one, &l));
  CHECK(__builtin_add_overflow_p(127, one, (char)0));
}

static void atomics(void) {
  static int number, items[4], *pointer = items;
  static struct pair { _Alignas(8) int a; int b; } pair;
  static float real;
  CHECK(__atomic_add_fetch(&number, 6, __ATOMIC_RELAXED) == 6 && __sync_fetch_and_or(&number, 1) == 6);
  CHECK(__atomic_nand_fetch(&number, 3, __ATOMIC_SEQ_CST) == ~3 && __sync_lock_test_and_set(&number, 2) == ~3);
  int expected = 9;
  CHECK(!__atomic_compare_exchange_n(&number, &expected, 5, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED));
  CHECK(expected == 2 && __sync_bool_compare_and_swap(&number, 2, 8) && number == 8);
  CHECK(__atomic_add_fetch(&pointer, sizeof(int), __ATOMIC_RELAXED) == items + 1);

  struct pair given = {1, 2}, taken;
  __atomic_exchange(&pair, &given, &taken, __ATOMIC_ACQ_REL);
  CHECK(pair.b == 2 && taken.b == 0);
  float old = 0, new = 1.5f;
  CHECK(__atomic_compare_exchange(&real, &old, &new, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) && real == new);

  static atomic_long counter = 4;
  static atomic_flag flag = ATOMIC_FLAG_INIT;
  long seen = 7;
  CHECK(atomic_fetch_add(&counter, 3) == 4 && atomic_compare_exchange_strong(&counter, &seen, 1));
  CHECK(atomic_load(&counter) == 1 && !atomic_flag_test_and_set(&flag) && atomic_flag_test_and_set(&flag));
}

static void run(void) {
  bits();
  overflow();
  atomics();
  int calls = 0;
  CHECK(__builtin_expect(calls++, 1) == 0 && calls == 1);
  CHECK(__builtin_constant_p(2 * 3) && !__builtin_constant_p(one));
  CHECK(sizeof __builtin_choose_expr(0, 1.0, 'a') == 4);
  CHECK(__builtin_types_compatible_p(const int[2], int[]) && !__builtin_types_compatible_p(long, long long));
  struct nested { char tag; struct { short cells[4]; } rows[3]; };
  CHECK(__builtin_offsetof(struct nested, rows[one].cells[2]) == 14);
  char *buffer = __builtin_alloca(4 * one);
  CHECK(__builtin_strlen(__builtin_memcpy(buffer, "abc", 4)) == 3 && __builtin_sqrtf(4 * one) == 2);
}

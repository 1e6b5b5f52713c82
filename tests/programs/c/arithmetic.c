// Conversions, wide integers, complex numbers and the builtins on bits.
#include "check.h"

#define COMPLEX(real, imaginary) __builtin_complex((double)(real) * one, (double)(imaginary) * one)
#define INFINITE __builtin_inf()

// Names that PTX does not allow.
static int _(int WARP_SZ) { return WARP_SZ + 1; }
static int cost$(int été) { static int naïve = 2; return été * naïve; }

static void conversions(void) {
  unsigned char byte = 200 * one;
  CHECK((byte += 100) == 44 && (byte *= 2.5) == 110 && (signed char)(byte + 100) == -46);
  _Bool flag = 0.25 * one;
  CHECK(flag == 1 && ++flag == 1 && --flag == 0 && --flag == 1);
  CHECK(-7 * one / 2 == -3 && -7 * one % 2 == -1 && -one >> 1 == -1 && (unsigned)-one >> 31 == 1);
  CHECK((double)(unsigned long)-one == 0x1p64 && (unsigned long)(0x1p63 * one) == 1UL << 63);
  CHECK((long)(unsigned)-one == 0xffffffff && -one > 1U && (char *)(long)one < (char *)-1L);
  double nan = 0.0 / zero;
  CHECK(nan != nan && !(nan >= 0) && !(nan < 0) && nan && 1 / -(0.0 * one) < 0);
  struct { char bytes[12]; } rows[5], *last = rows + 4 * one;
  CHECK(rows - last == -4 && (last -= 3U) == &rows[1]);
  CHECK(_(one) == 2 && cost$(3 * one) == 6);
}

static void wide_integers(void) {
  unsigned __int128 large = ((unsigned __int128)0x123456789abcdefUL << 64 | 0xfedcba9876543210UL) * one;
  CHECK((unsigned long)(large >> 64) == 0x123456789abcdefUL && (unsigned long)large == 0xfedcba9876543210UL);
  __int128 negative = -(__int128)large, divisor = 1000000007L * one;
  CHECK(negative / divisor * divisor + negative % divisor == negative && negative % divisor < 0);
  CHECK(large / (large >> 3) == 8 && (double)((__int128)-one * 0x10000000000L * 0x10000000000L) == -0x1p80);
  CHECK((__int128)(0x1p100 * one) == (__int128)1 << 100 && (unsigned __int128)(0x1p70f * one) >> 70 == 1);
  switch (large >> 64 << 64) {
  case 0:
  default:
    CHECK(0);
  case (unsigned __int128)0x123456789abcdefUL << 64:;
  }
}

static void complex_numbers(void) {
  double _Complex a = COMPLEX(1, 2), b = COMPLEX(3, 4);
  CHECK(a * b == COMPLEX(-5, 10) && a * b / b == a && COMPLEX(-2, 11) / COMPLEX(4, 3) == a);
  CHECK(2 - a == COMPLEX(1, -2) && ~a + 1 == COMPLEX(2, -2) && -a / 2 == COMPLEX(-0.5, -1) && 5 / a == ~a);
  float _Complex narrow = a;
  narrow *= narrow;
  __imag__ narrow += 1;
  CHECK(narrow == COMPLEX(-3, 5) && narrow / narrow == 1 && (int)narrow == -3 && COMPLEX(0, 1));

  double _Complex infinite = COMPLEX(INFINITE, __builtin_nan(""));
  CHECK(__real__(infinite * b) == INFINITE && __imag__(COMPLEX(INFINITE, INFINITE) * COMPLEX(1, 0)) == INFINITE);
  CHECK(__real__(a / COMPLEX(0, 0)) == INFINITE && __real__(infinite / b) == INFINITE && a / infinite == 0);
  CHECK(COMPLEX(0x1p1023, 0x1p1023) / COMPLEX(0x1p1023, 0x1p1023) == 1);
  CHECK(COMPLEX(0x1p1000, 0) / COMPLEX(0x1p1023, 0x1p1023) == COMPLEX(0x1p-24, -0x1p-24));
}

static void builtins(void) {
  CHECK(__builtin_clz(one) == 31 && __builtin_ctzl((long)one << 40) == 40 && __builtin_popcount(-one) == 32);
  CHECK(__builtin_bswap32(0x01020304 * one) == 0x04030201 && __builtin_ffs(zero) == 0);
  int result;
  CHECK(__builtin_add_overflow(0x7fffffff, one, &result) && !__builtin_mul_overflow(3, -one, &result) && result == -3);
  CHECK(__builtin_signbit(-0.0 * one) && __builtin_isinf(INFINITE * one) && __builtin_expect(one, 0));
}

static void run(void) {
  conversions();
  wide_integers();
  complex_numbers();
  builtins();
}

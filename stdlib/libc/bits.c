// Counting and finding bits: POSIX's ffs, and C23's <stdbit.h>.

int ffs(int value) { return __builtin_ffs(value); }
int ffsl(long value) { return __builtin_ffsl(value); }
int ffsll(long long value) { return __builtin_ffsl(value); }

static unsigned bit_width(unsigned long value) { return value ? 64 - __builtin_clzl(value) : 0; }

#define BIT_FUNCTIONS(type, suffix)                                                                \
  unsigned stdc_bit_width_##suffix(type x) { return bit_width(x); }                                \
  unsigned stdc_count_ones_##suffix(type x) { return __builtin_popcountl(x); }                     \
  unsigned stdc_count_zeros_##suffix(type x) { return stdc_count_ones_##suffix(~x); }              \
  unsigned stdc_leading_zeros_##suffix(type x) { return 8 * sizeof x - bit_width(x); }             \
  unsigned stdc_leading_ones_##suffix(type x) { return stdc_leading_zeros_##suffix(~x); }          \
  unsigned stdc_trailing_zeros_##suffix(type x) { return x ? __builtin_ctzl(x) : 8 * sizeof x; }   \
  unsigned stdc_trailing_ones_##suffix(type x) { return stdc_trailing_zeros_##suffix(~x); }        \
  unsigned stdc_first_leading_one_##suffix(type x) { return x ? stdc_leading_zeros_##suffix(x) + 1 : 0; } \
  unsigned stdc_first_leading_zero_##suffix(type x) { return stdc_first_leading_one_##suffix(~x); } \
  unsigned stdc_first_trailing_one_##suffix(type x) { return __builtin_ffsl(x); }                  \
  unsigned stdc_first_trailing_zero_##suffix(type x) { return stdc_first_trailing_one_##suffix(~x); } \
  _Bool stdc_has_single_bit_##suffix(type x) { return __builtin_popcountl(x) == 1; }               \
  type stdc_bit_floor_##suffix(type x) { return x ? 1ul << (bit_width(x) - 1) : 0; }               \
  type stdc_bit_ceil_##suffix(type x) { return x > 1 ? 2ul << (bit_width(x - 1) - 1) : 1; }

BIT_FUNCTIONS(unsigned char, uc)
BIT_FUNCTIONS(unsigned short, us)
BIT_FUNCTIONS(unsigned, ui)
BIT_FUNCTIONS(unsigned long, ul)
BIT_FUNCTIONS(unsigned long long, ull)

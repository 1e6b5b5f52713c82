// Integer arithmetic, and integers from text (C17 7.22.1, 7.22.6 and 7.8.2).
#include "libc.h"
#include <limits.h>

#define ARITHMETIC(type, abs, div)                                                                 \
  type abs(type value) { return value < 0 ? -value : value; }                                      \
  struct div { type quotient, remainder; } div(type a, type b) { return (struct div){a / b, a % b}; }

ARITHMETIC(int, abs, div)
ARITHMETIC(long, labs, ldiv)
ARITHMETIC(long long, llabs, lldiv)
ARITHMETIC(long, imaxabs, imaxdiv)

// All threads share one errno.
int *__errno_location(void) {
  static int number;
  return &number;
}

static void set_errno(int number) { __atomic_store_n(__errno_location(), number, __ATOMIC_RELAXED); }

typedef struct {
  u64 magnitude;
  int is_negative, overflows;
} Integer;

static u32 digit_value(char c) {
  u32 letter = tolower(c) - 'a';
  return (u32)(c - '0') < 10 ? c - '0' : letter < 26 ? letter + 10 : UINT_MAX;
}

static Integer read_integer(const char *text, char **end, u32 base) {
  Integer integer = {0};
  const char *at = text;
  while (isspace(*at))
    at++;
  integer.is_negative = *at == '-';
  at += *at == '-' || *at == '+';
  if ((base == 0 || base == 16) && at[0] == '0' && tolower(at[1]) == 'x' && digit_value(at[2]) < 16)
    base = 16, at += 2;
  else if (base == 0)
    base = *at == '0' ? 8 : 10;
  const char *digits = at;
  if (base == 1 || base > 36)
    set_errno(EINVAL);
  else
    for (; digit_value(*at) < base; at++)
      integer.overflows |= __builtin_mul_overflow(integer.magnitude, base, &integer.magnitude) ||
                           __builtin_add_overflow(integer.magnitude, digit_value(*at), &integer.magnitude);
  if (end)
    *end = (char *)(at == digits ? text : at);
  return integer;
}

unsigned long strtoul(const char *text, char **end, int base) {
  Integer integer = read_integer(text, end, base);
  if (!integer.overflows)
    return integer.is_negative ? -integer.magnitude : integer.magnitude;
  set_errno(ERANGE);
  return ULONG_MAX;
}

long strtol(const char *text, char **end, int base) {
  Integer integer = read_integer(text, end, base);
  u64 most = (u64)LONG_MAX + integer.is_negative;
  if (integer.overflows || integer.magnitude > most) {
    set_errno(ERANGE);
    integer.magnitude = most;
  }
  return integer.is_negative ? -integer.magnitude : integer.magnitude;
}

#define SAME_AS(original, type, name)                                                              \
  type name(const char *text, char **end, int base) { return original(text, end, base); }

SAME_AS(strtol, long long, strtoll)
SAME_AS(strtol, long, strtoimax)
SAME_AS(strtoul, unsigned long long, strtoull)
SAME_AS(strtoul, unsigned long, strtoumax)

int atoi(const char *text) { return strtol(text, NULL, 10); }
long atol(const char *text) { return strtol(text, NULL, 10); }
long long atoll(const char *text) { return strtol(text, NULL, 10); }

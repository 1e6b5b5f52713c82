// printf's %f, %e, %g and %a. A double is a finite decimal fraction, so its digits are computed in
// full and then rounded once, to even.
#include "format.h"

enum { LIMB = 1000000000, LIMB_DIGITS = 9, FRACTION_BITS = 52, BIAS = 1023 };

// The integer in `limbs`, lowest first, divided by 10^scale. No double has more than 767 digits.
typedef struct {
  u32 limbs[87];
  int count, scale;
} Decimal;

// Multiplies the limbs from `first` on by `factor`, and adds `carry` to the first.
SHARED_CODE static void multiply_add(Decimal *decimal, int first, u32 factor, u64 carry) {
  for (int i = first; i < decimal->count || carry; i++, carry /= LIMB) {
    if (i < decimal->count)
      carry += (u64)decimal->limbs[i] * factor;
    else
      decimal->count++;
    decimal->limbs[i] = carry % LIMB;
  }
}

static u32 power(u32 base, int exponent) {
  u32 result = 1;
  while (exponent--)
    result *= base;
  return result;
}

// mantissa / 2^n is mantissa * 5^n / 10^n.
static void set_decimal(Decimal *decimal, u64 mantissa, int exponent) {
  decimal->count = 0;
  decimal->scale = exponent < 0 ? -exponent : 0;
  multiply_add(decimal, 0, 1, mantissa);
  for (int left = exponent < 0 ? -exponent : exponent; left > 0; left -= 13)
    multiply_add(decimal, 0, power(exponent < 0 ? 5 : 2, MIN(left, 13)), 0);
}

// The digit that counts 10^place.
SHARED_CODE static u32 digit_at(const Decimal *decimal, long place) {
  u64 index = place + decimal->scale;
  if (index >= decimal->count * LIMB_DIGITS)
    return 0;
  return decimal->limbs[(u32)index / LIMB_DIGITS] / power(10, (u32)index % LIMB_DIGITS) % 10;
}

SHARED_CODE static int leading_place(const Decimal *decimal) {
  int place = decimal->count * LIMB_DIGITS - decimal->scale;
  while (decimal->count && !digit_at(decimal, place))
    place--;
  return decimal->count ? place : 0;
}

// Rounds at `place`. The digits below it are left as junk.
static void round_at(Decimal *decimal, long place) {
  u32 next = digit_at(decimal, place - 1), breaks_tie = digit_at(decimal, place) % 2;
  for (long below = place - 2; next == 5 && !breaks_tie && below >= -decimal->scale; below--)
    breaks_tie = digit_at(decimal, below);
  if (next > 5 || (next == 5 && breaks_tie)) {
    u32 index = place + decimal->scale;
    multiply_add(decimal, index / LIMB_DIGITS, 1, power(10, index % LIMB_DIGITS));
  }
}

// Writes an exponent such as "e+05" so that it ends at `end`, and gives its start.
SHARED_CODE static char *exponent_before(char *end, char letter, int exponent, int is_upper_case) {
  char *start = digits_before(end, exponent < 0 ? -exponent : exponent, 10, 0);
  if (letter == 'e' && end - start < 2)
    *--start = '0';
  *--start = exponent < 0 ? '-' : '+';
  *--start = is_upper_case ? letter - 'a' + 'A' : letter;
  return start;
}

// Writes the digits from the place `first` down to `last`, with the point after `units`.
static void put_places(Sink *sink, const Conversion *conversion, const char *sign, const Decimal *decimal,
                       long first, int units, long last, int has_exponent) {
  char buffer[5], *end = buffer + sizeof buffer;
  char *exponent = has_exponent ? exponent_before(end, 'e', units, conversion->is_upper_case) : end;
  int has_point = last < units || conversion->is_alternative;
  long padding = __ompcc_open_field(sink, conversion, sign, first - last + 1 + has_point + (end - exponent));
  for (long place = first; place >= last; place--) {
    __ompcc_repeat(sink, '0' + digit_at(decimal, place), 1);
    __ompcc_repeat(sink, '.', has_point && place == units);
  }
  __ompcc_put(sink, exponent, end - exponent);
  __ompcc_repeat(sink, ' ', padding);
}

static void put_decimal(Sink *sink, const Conversion *conversion, const char *sign, u64 mantissa, int exponent) {
  Decimal decimal;
  set_decimal(&decimal, mantissa, exponent);
  char letter = conversion->letter;
  // For %e and %g, this counts the digits after the leading one.
  long precision = conversion->precision < 0 ? 6 : conversion->precision;
  precision -= letter == 'g' && precision > 0;
  round_at(&decimal, (letter == 'f' ? 0 : leading_place(&decimal)) - precision);

  int leading = leading_place(&decimal);
  int has_exponent = letter == 'e' || (letter == 'g' && (leading < -4 || leading > precision));
  int units = has_exponent ? leading : 0;
  long last = (letter == 'f' ? 0 : leading) - precision;
  while (letter == 'g' && !conversion->is_alternative && last < units && !digit_at(&decimal, last))
    last++;
  put_places(sink, conversion, sign, &decimal, leading > units ? leading : units, units, last, has_exponent);
}

static void put_hexadecimal(Sink *sink, const Conversion *conversion, char *prefix, u64 mantissa, int exponent) {
  enum { DIGITS = FRACTION_BITS / 4 };
  int is_upper_case = conversion->is_upper_case;
  long digits = conversion->precision;
  if (digits < 0)
    digits = DIGITS - __gpu_trailing_zeros64(mantissa | 1ul << FRACTION_BITS) / 4;
  if (digits < DIGITS) {
    u32 dropped = 4 * (DIGITS - digits);
    mantissa += (1ul << (dropped - 1)) - 1 + (mantissa >> dropped & 1);
  }
  char buffer[6], *end = buffer + sizeof buffer, *suffix = exponent_before(end, 'p', exponent, is_upper_case);
  stpcpy(prefix + strlen(prefix), is_upper_case ? "0X" : "0x");
  int has_point = digits || conversion->is_alternative;
  long padding = __ompcc_open_field(sink, conversion, prefix, 1 + has_point + digits + (end - suffix));
  for (long i = 0; i <= digits; i++) {
    __ompcc_repeat(sink, digit_character(i <= DIGITS ? mantissa >> 4 * (DIGITS - i) & 15 : 0, is_upper_case), 1);
    __ompcc_repeat(sink, '.', has_point && i == 0);
  }
  __ompcc_put(sink, suffix, end - suffix);
  __ompcc_repeat(sink, ' ', padding);
}

SHARED_CODE void __ompcc_format_double(Sink *sink, Conversion *conversion, double value) {
  u64 bits = (union { double value; u64 bits; }){value}.bits;
  u64 mantissa = bits & ((1ul << FRACTION_BITS) - 1);
  int biased = bits >> FRACTION_BITS & 0x7ff;
  char prefix[4] = {bits >> 63 ? '-' : conversion->sign};
  if (biased == 0x7ff) {
    conversion->pads_with_zeros = 0;
    long padding = __ompcc_open_field(sink, conversion, prefix, 3);
    __ompcc_put(sink, (mantissa ? "nanNAN" : "infINF") + 3 * conversion->is_upper_case, 3);
    return __ompcc_repeat(sink, ' ', padding);
  }
  mantissa |= (u64)(biased != 0) << FRACTION_BITS;
  int exponent = mantissa ? (biased ? biased : 1) - BIAS : 0;
  if (conversion->letter == 'a')
    put_hexadecimal(sink, conversion, prefix, mantissa, exponent);
  else
    put_decimal(sink, conversion, prefix, mantissa, exponent - FRACTION_BITS);
}

// C23's additions to the library. The host's may lack them, so they are weak and the host's version never runs.
#include <math.h>
#include <stdio.h>

#define WEAK __attribute__((weak))
WEAK double fminimum(double, double), fmaximum_mag(double, double), fminimum_mag_num(double, double);
WEAK float fmaximum_numf(float, float);
WEAK unsigned stdc_leading_ones_uc(unsigned char), stdc_trailing_zeros_us(unsigned short),
    stdc_count_zeros_us(unsigned short), stdc_first_leading_zero_ui(unsigned),
    stdc_first_trailing_zero_uc(unsigned char), stdc_bit_ceil_ui(unsigned);
WEAK unsigned long stdc_bit_floor_ul(unsigned long);

#define CHECK(condition) if (!(condition)) return __LINE__

static int run(int one) {
  double zero = one - 1;
  CHECK(signbit(fminimum(zero, -zero)) && signbit(fminimum(-zero, zero)) && isnan(fminimum(one, NAN)));
  CHECK(!signbit(fmaximum_numf(-zero, zero)) && fmaximum_numf(NAN, one) == 1);
  CHECK(fmaximum_mag(-2 * one, 1) == -2 && fmaximum_mag(-one, 1) == 1 && fminimum_mag_num(NAN, -one) == -1);
  CHECK(stdc_leading_ones_uc(0xe1 * one) == 3 && stdc_trailing_zeros_us(one - 1) == 16);
  CHECK(stdc_count_zeros_us(7 * one) == 13 && stdc_first_leading_zero_ui(0xc0000000 * one) == 3);
  CHECK(stdc_first_trailing_zero_uc(255 * one) == 0 && stdc_first_trailing_zero_uc(3 * one) == 3);
  CHECK(stdc_bit_ceil_ui(one - 1) == 1 && stdc_bit_ceil_ui(5 * one) == 8 && stdc_bit_ceil_ui(8 * one) == 8);
  CHECK(stdc_bit_floor_ul(-one) == 1ul << 63);
  return 0;
}

int main(int argc, char **argv) {
  int line;
#pragma omp target map(from : line)
  line = run(argc);
  if (line)
    printf("the check on line %d failed\n", line);
  else
    puts("ok");
}

// Complex products and quotients where the inline formula gave no finite answer. An operand with
// an infinite part is an infinity, even if its other part is a NaN (C17 G.3, G.5.1).
//
// Each function takes a + bi and c + di, and gives one part of the result.

double __gpu_fabs(double x);
double __gpu_fmax(double x, double y);
double __gpu_copysign(double magnitude, double sign);

#define INFINITE __builtin_inf()

static int is_infinite(double x, double y) {
  return __gpu_fabs(x) == INFINITE || __gpu_fabs(y) == INFINITE;
}

static int is_finite(double x, double y) {
  return __gpu_fabs(x) < INFINITE && __gpu_fabs(y) < INFINITE;
}

// What a part adds to the direction of its number, where `whole_is_infinite` or not.
static double direction(double part, int whole_is_infinite) {
  if (whole_is_infinite || part != part)
    return __gpu_copysign(__gpu_fabs(part) == INFINITE, part);
  return part;
}

static double product(double a, double b, double c, double d, int imaginary) {
  return imaginary ? a * d + b * c : a * c - b * d;
}

__attribute__((noinline)) double __ompcc_complex_product(double a, double b, double c, double d,
                                                         int imaginary) {
  double real = product(a, b, c, d, 0), other = product(a, b, c, d, 1);
  int left = is_infinite(a, b), right = is_infinite(c, d);
  int overflowed = is_infinite(a * c, b * d) || is_infinite(a * d, b * c);
  if (real == real || other == other || !(left || right || overflowed))
    return imaginary ? other : real;
  return INFINITE * product(direction(a, left), direction(b, left), direction(c, right),
                            direction(d, right), imaginary);
}

// A power of two that brings the larger of x and y where its square is safe.
static double safe_scale(double x, double y) {
  double size = __gpu_fmax(__gpu_fabs(x), __gpu_fabs(y));
  return size > 0x1p400 ? 0x1p-600 : size < 0x1p-400 ? 0x1p600 : 1;
}

static double finite_quotient(double a, double b, double c, double d, int imaginary) {
  double above = safe_scale(a, b), below = safe_scale(c, d);
  c *= below;
  d *= below;
  double part = product(a * above, b * above, c, -d, imaginary) / (c * c + d * d);
  return above == below ? part : part * below / above;
}

__attribute__((noinline)) double __ompcc_complex_quotient(double a, double b, double c, double d,
                                                          int imaginary) {
  if (c == 0 && d == 0)
    return __gpu_copysign(INFINITE, c) * (imaginary ? b : a);
  if (is_infinite(a, b) && is_finite(c, d))
    return INFINITE * product(direction(a, 1), direction(b, 1), c, -d, imaginary);
  if (is_infinite(c, d) && is_finite(a, b))
    return __gpu_copysign(0, product(a, b, direction(c, 1), -direction(d, 1), imaginary));
  return finite_quotient(a, b, c, d, imaginary);
}

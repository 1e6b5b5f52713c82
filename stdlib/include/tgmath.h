/* Type-generic mathematics (C17 7.25). glibc's header serves gcc. clang's own overloads functions,
   which C does not have, so with clang this one takes its place. */

#ifndef __clang__
#include_next <tgmath.h>
#elif !defined __OMPCC_TGMATH_H
#define __OMPCC_TGMATH_H

#include <complex.h>
#include <math.h>

/* A zero of the argument's type, where an integer counts as a double. */
#define __OMPCC_KIND(x) \
  _Generic((x), float: 0.0f, long double: 0.0L, float _Complex: (float _Complex)0, \
           double _Complex: (double _Complex)0, long double _Complex: (long double _Complex)0, \
           default: 0.0)

#define __OMPCC_CHOOSE(kind, of_real, of_complex) \
  _Generic(kind, float: of_real##f, double: of_real, long double: of_real##l, float _Complex: of_complex##f, \
           double _Complex: of_complex, long double _Complex: of_complex##l)

#define __OMPCC_ANY(of_real, of_complex, x) __OMPCC_CHOOSE(__OMPCC_KIND(x), of_real, of_complex)
#define __OMPCC_ALIKE(name, x) __OMPCC_CHOOSE(__OMPCC_KIND(x), name, name)
#define __OMPCC_PAIR(name, x, y) __OMPCC_CHOOSE(__OMPCC_KIND(x) + __OMPCC_KIND(y), name, name)

#define acos(x) __OMPCC_ANY(acos, cacos, x)(x)
#define acosh(x) __OMPCC_ANY(acosh, cacosh, x)(x)
#define asin(x) __OMPCC_ANY(asin, casin, x)(x)
#define asinh(x) __OMPCC_ANY(asinh, casinh, x)(x)
#define atan(x) __OMPCC_ANY(atan, catan, x)(x)
#define atanh(x) __OMPCC_ANY(atanh, catanh, x)(x)
#define cos(x) __OMPCC_ANY(cos, ccos, x)(x)
#define cosh(x) __OMPCC_ANY(cosh, ccosh, x)(x)
#define exp(x) __OMPCC_ANY(exp, cexp, x)(x)
#define log(x) __OMPCC_ANY(log, clog, x)(x)
#define sin(x) __OMPCC_ANY(sin, csin, x)(x)
#define sinh(x) __OMPCC_ANY(sinh, csinh, x)(x)
#define sqrt(x) __OMPCC_ANY(sqrt, csqrt, x)(x)
#define tan(x) __OMPCC_ANY(tan, ctan, x)(x)
#define tanh(x) __OMPCC_ANY(tanh, ctanh, x)(x)
#define fabs(x) __OMPCC_ANY(fabs, cabs, x)(x)
#define pow(x, y) __OMPCC_CHOOSE(__OMPCC_KIND(x) + __OMPCC_KIND(y), pow, cpow)(x, y)

#define carg(x) __OMPCC_ALIKE(carg, x)(x)
#define cbrt(x) __OMPCC_ALIKE(cbrt, x)(x)
#define ceil(x) __OMPCC_ALIKE(ceil, x)(x)
#define cimag(x) __OMPCC_ALIKE(cimag, x)(x)
#define conj(x) __OMPCC_ALIKE(conj, x)(x)
#define cproj(x) __OMPCC_ALIKE(cproj, x)(x)
#define creal(x) __OMPCC_ALIKE(creal, x)(x)
#define erf(x) __OMPCC_ALIKE(erf, x)(x)
#define erfc(x) __OMPCC_ALIKE(erfc, x)(x)
#define exp2(x) __OMPCC_ALIKE(exp2, x)(x)
#define expm1(x) __OMPCC_ALIKE(expm1, x)(x)
#define floor(x) __OMPCC_ALIKE(floor, x)(x)
#define ilogb(x) __OMPCC_ALIKE(ilogb, x)(x)
#define lgamma(x) __OMPCC_ALIKE(lgamma, x)(x)
#define llrint(x) __OMPCC_ALIKE(llrint, x)(x)
#define llround(x) __OMPCC_ALIKE(llround, x)(x)
#define log10(x) __OMPCC_ALIKE(log10, x)(x)
#define log1p(x) __OMPCC_ALIKE(log1p, x)(x)
#define log2(x) __OMPCC_ALIKE(log2, x)(x)
#define logb(x) __OMPCC_ALIKE(logb, x)(x)
#define lrint(x) __OMPCC_ALIKE(lrint, x)(x)
#define lround(x) __OMPCC_ALIKE(lround, x)(x)
#define nearbyint(x) __OMPCC_ALIKE(nearbyint, x)(x)
#define rint(x) __OMPCC_ALIKE(rint, x)(x)
#define round(x) __OMPCC_ALIKE(round, x)(x)
#define tgamma(x) __OMPCC_ALIKE(tgamma, x)(x)
#define trunc(x) __OMPCC_ALIKE(trunc, x)(x)

#define frexp(x, other) __OMPCC_ALIKE(frexp, x)(x, other)
#define ldexp(x, other) __OMPCC_ALIKE(ldexp, x)(x, other)
#define nexttoward(x, other) __OMPCC_ALIKE(nexttoward, x)(x, other)
#define scalbln(x, other) __OMPCC_ALIKE(scalbln, x)(x, other)
#define scalbn(x, other) __OMPCC_ALIKE(scalbn, x)(x, other)

#define atan2(x, y) __OMPCC_PAIR(atan2, x, y)(x, y)
#define copysign(x, y) __OMPCC_PAIR(copysign, x, y)(x, y)
#define fdim(x, y) __OMPCC_PAIR(fdim, x, y)(x, y)
#define fmax(x, y) __OMPCC_PAIR(fmax, x, y)(x, y)
#define fmin(x, y) __OMPCC_PAIR(fmin, x, y)(x, y)
#define fmod(x, y) __OMPCC_PAIR(fmod, x, y)(x, y)
#define hypot(x, y) __OMPCC_PAIR(hypot, x, y)(x, y)
#define nextafter(x, y) __OMPCC_PAIR(nextafter, x, y)(x, y)
#define remainder(x, y) __OMPCC_PAIR(remainder, x, y)(x, y)
#define remquo(x, y, quotient) __OMPCC_PAIR(remquo, x, y)(x, y, quotient)
#define fma(x, y, z) __OMPCC_PAIR(fma, __OMPCC_KIND(x) + __OMPCC_KIND(y), z)(x, y, z)

#endif

// The functions behind the classification macros of glibc's <math.h>.

#include "precision.h"

#if IS_DOUBLE
enum { FP_NAN, FP_INFINITE, FP_ZERO, FP_SUBNORMAL, FP_NORMAL };
#endif

int F(__isnan)(real x) { return x != x; }
int F(__isinf)(real x) { return (x == INF) - (x == -INF); }
int F(__finite)(real x) { return ABS(x) < INF; }
int F(__signbit)(real x) { return IS_NEGATIVE(x); }

int F(isnan)(real x) { return F(__isnan)(x); }
int F(isinf)(real x) { return F(__isinf)(x); }
int F(finite)(real x) { return F(__finite)(x); }

int F(__fpclassify)(real x) {
    if (ABS(x) < MIN_NORMAL) return x == 0 ? FP_ZERO : FP_SUBNORMAL;
    if (ABS(x) < INF) return FP_NORMAL;
    return x == x ? FP_INFINITE : FP_NAN;
}

#if IS_DOUBLE
#include "classify.c"
#endif

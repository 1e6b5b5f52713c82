// Functions that take a few instructions and make no error of their own.

#include "precision.h"

real F(fabs)(real x) { return ABS(x); }
real F(sqrt)(real x) { return SQRT(x); }
real F(fma)(real x, real y, real z) { return FMA(x, y, z); }
real F(fmin)(real x, real y) { return MIN(x, y); }
real F(fmax)(real x, real y) { return MAX(x, y); }
real F(fdim)(real x, real y) { return x <= y ? 0 : x - y; }
real F(copysign)(real x, real y) { return COPYSIGN(x, y); }
real F(nan)(const char *payload) { return NOT_A_NUMBER; }

real F(floor)(real x) { return F(__gpu_floor)(x); }
real F(ceil)(real x) { return F(__gpu_ceil)(x); }
real F(trunc)(real x) { return TRUNC(x); }
real F(rint)(real x) { return RINT(x); }
real F(nearbyint)(real x) { return RINT(x); }
real F(roundeven)(real x) { return RINT(x); }

real F(round)(real x) {
    real whole = TRUNC(x);
    return ABS(x - whole) >= 0.5f ? whole + COPYSIGN(1, x) : whole;
}

long F(lrint)(real x) { return RINT(x); }
long long F(llrint)(real x) { return RINT(x); }
long F(lround)(real x) { return F(round)(x); }
long long F(llround)(real x) { return F(round)(x); }

real F(modf)(real x, real *whole) {
    *whole = TRUNC(x);
    return COPYSIGN(ABS(x) == INF ? 0 : x - *whole, x);
}

#if IS_DOUBLE
#include "exact.c"
#endif

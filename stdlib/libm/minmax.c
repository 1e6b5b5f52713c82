// C23's lesser and greater of two numbers. Unlike fmin and fmax, these put -0 below +0.

#include "precision.h"

real F(fminimum_num)(real x, real y) { return x == y && IS_NEGATIVE(y) ? y : x == y ? x : MIN(x, y); }
real F(fmaximum_num)(real x, real y) { return -F(fminimum_num)(-x, -y); }

real F(fminimum_mag_num)(real x, real y) {
    return ABS(x) < ABS(y) ? x : ABS(y) < ABS(x) ? y : F(fminimum_num)(x, y);
}

real F(fmaximum_mag_num)(real x, real y) {
    return ABS(x) > ABS(y) ? x : ABS(y) > ABS(x) ? y : F(fmaximum_num)(x, y);
}

// These give a NaN if either argument is one.
real F(fminimum)(real x, real y) { return x != x || y != y ? x + y : F(fminimum_num)(x, y); }
real F(fmaximum)(real x, real y) { return x != x || y != y ? x + y : F(fmaximum_num)(x, y); }
real F(fminimum_mag)(real x, real y) { return x != x || y != y ? x + y : F(fminimum_mag_num)(x, y); }
real F(fmaximum_mag)(real x, real y) { return x != x || y != y ? x + y : F(fmaximum_mag_num)(x, y); }

#if IS_DOUBLE
#include "minmax.c"
#endif

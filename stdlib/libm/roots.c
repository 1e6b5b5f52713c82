// Roots other than the square root.

#include "precision.h"

real F(frexp)(real, int *), F(__gpu_rsqrt)(real);
int __gpu_is_amd(void);

real F(rsqrt)(real x) {
    if (!__gpu_is_amd()) return F(__gpu_rsqrt)(x);
    int is_subnormal = ABS(x) < MIN_NORMAL;
    real scaled = is_subnormal ? x * SUBNORMAL_SCALE : x, root = F(__gpu_rough_rsqrt)(scaled);
#if IS_DOUBLE
    // One step of third order. The error is NaN for zero and infinity, whose roots are exact.
    double error = FMA(-scaled * root, root, 1);
    if (error == error) root = FMA(FMA(error, 0.375, 0.5) * error, root, root);
#endif
    return is_subnormal ? root * POWER_OF_TWO(SUBNORMAL_SHIFT / 2) : root;
}

// A step of Newton's method, with the residual in twice the precision so that cubes come out exact.
static real F(better_cube_root)(real root, real x) {
    real square = root * root;
    real residual = FMA(FMA(root, root, -square), root, FMA(square, root, -x));
    return FMA(-residual, ROUGH_RECIPROCAL(3 * square), root);
}

#if IS_DOUBLE
static float rough_cube_root(float x) {
    return __gpu_rough_exp2f(__gpu_rough_log2f(x) * (1.0f / 3));
}

double cbrt(double x) {
    if (x == 0 || !(ABS(x) < INF)) return x;
    int exponent;
    double fraction = frexp(ABS(x), &exponent), reduced = fraction * POWER_OF_TWO(exponent % 3);
    double root = better_cube_root(better_cube_root(rough_cube_root(reduced), reduced), reduced);
    return COPYSIGN(root * POWER_OF_TWO(exponent / 3), x);
}
#else
float cbrtf(float x) {
    // The residual must not be subnormal.
    int is_small = ABS(x) < 0x1p-90f;
    float size = ABS(x) * (is_small ? 0x1p60f : 1);
    float root = better_cube_rootf(rough_cube_root(size), size) * (is_small ? 0x1p-20f : 1);
    // Only zero and infinity are their own doubles.
    return x + x == x ? x : COPYSIGN(root, x);
}
#endif

real F(hypot)(real x, real y) {
    // Scaling keeps the squares in range.
    real most = MAX(ABS(x), ABS(y)), edge = PICK(0x1p500, 0x1p50f), step = PICK(0x1p600, 0x1p90f);
    real scale = most > edge ? 1 / step : most < 1 / edge ? step : 1;
    real back = most > edge ? step : most < 1 / edge ? 1 / step : 1;
    x *= scale, y *= scale;
    return most == INF ? INF : SQRT(FMA(x, x, y * y)) * back;
}

#if IS_DOUBLE
#include "roots.c"
#endif

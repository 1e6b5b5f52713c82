// Arc sine, arc cosine and arc tangent.

#include "precision.h"

// `turn` times pi, less `angle`.
static real F(complement)(real turn, real angle) { return turn * PI - (angle - turn * PI_LOW); }

// The arc sine of `root`, which is at most 1/2 and has the square v.
static real F(small_asin)(real root, real v) {
    // (asin r - r) / r^3, for v = r^2 in [0, 0.25].
#if IS_DOUBLE
    real series = POLYNOMIAL_13(v, 0.16666666666666669, 0.07499999999998433, 0.04464285714635543,
                                0.030381944138531247, 0.02237217294214989, 0.017352392720869973,
                                0.013971212973552933, 0.011479177415184906, 0.01032281435018578,
                                0.005457506718640358, 0.01740087944269402, -0.014851887071247204,
                                0.028757851367421566);
#else
    real series = POLYNOMIAL_6(v, 0.16666666f, 0.07500094f, 0.044599403f, 0.031100662f,
                               0.017149238f, 0.033690847f);
#endif
    return FMA(root * v, series, root);
}

// The arc sine of x if `size`, its size, is at most 1/2, and otherwise the arc cosine of `size`.
static real F(nearer_arc)(real x, real size) {
    if (size <= 0.5f) return F(small_asin)(x, x * x);
    real v = FMA(size, -0.5f, 0.5f);
    return 2 * F(small_asin)(SQRT(v), v);
}

real F(asin)(real x) {
    real angle = F(nearer_arc)(x, ABS(x));
    return COPYSIGN(ABS(x) <= 0.5f ? angle : F(complement)(0.5f, angle), x);
}

real F(acos)(real x) {
    real angle = F(nearer_arc)(x, ABS(x));
    return x > 0.5f ? angle : F(complement)(x < -0.5f ? 1 : 0.5f, angle);
}

// For t in [0, 1].
static real F(small_atan)(real t) {
    real v = t * t;
    // (atan t - t) / t^3, for v = t^2 in [0, 1].
#if IS_DOUBLE
    real series = POLYNOMIAL_13(
        v, -0.3333333333333333, 0.19999999999999554, -0.14285714285648404, 0.11111111107234799,
        -0.09090908969557403, 0.07692305354678655, -0.06666636435777692, 0.05882074956371294,
        -0.05261265735709454, 0.04752086773576656, -0.04308119655330471, 0.03872640214042632,
        POLYNOMIAL_9(v, -0.033750132001619734, 0.027567942297344678, -0.020238706986393514,
                     0.012756172907694298, -0.006575683344151699, 0.002622977891906089,
                     -0.0007518472526973822, 0.0001368724853148122, -1.1832505417555692e-05));
#else
    real series = POLYNOMIAL_9(v, -0.3333333f, 0.1999974f, -0.14278568f, 0.110337645f, -0.0865688f,
                               0.06250169f, -0.03587154f, 0.013507771f, -0.0023869972f);
#endif
    // Programs define pi as 4 atan(1), and expect every bit of it.
    return t == 1 ? PI / 4 : FMA(t * v, series, t);
}

real F(atan)(real x) {
    real size = ABS(x), angle = F(small_atan)(size > 1 ? 1 / size : size);
    return COPYSIGN(size > 1 ? F(complement)(0.5f, angle) : angle, x);
}

real F(atan2)(real y, real x) {
    real least = MIN(ABS(x), ABS(y)), most = MAX(ABS(x), ABS(y));
    real angle = F(small_atan)(most == 0 ? 0 : least == most ? 1 : least / most);
    if (ABS(y) > ABS(x))
        angle = F(complement)(0.5f, IS_NEGATIVE(x) ? -angle : angle);
    else if (IS_NEGATIVE(x))
        angle = F(complement)(1, angle);
    return x != x || y != y ? x + y : COPYSIGN(angle, y);
}

#if IS_DOUBLE
#include "inverse_trig.c"
#endif

// Lets one text define a function for both `double` and `float`.
//
// A file includes this first, and ends by including itself if IS_DOUBLE. It is thus read twice:
// `real` is `double` and F(exp) is `exp` the first time, `float` and `expf` the second.

#ifndef PICK
#define PICK(for_double, for_float) for_double
#include "primitives.h"
#else
#undef PICK
#define PICK(for_double, for_float) for_float
#endif

typedef union {
    real value;
    word bits;
} F(Representation);

real F(__gpu_fma)(real, real, real), F(__gpu_fabs)(real), F(__gpu_sqrt)(real);
real F(__gpu_fmin)(real, real), F(__gpu_fmax)(real, real), F(__gpu_copysign)(real, real);
real F(__gpu_floor)(real), F(__gpu_ceil)(real), F(__gpu_trunc)(real), F(__gpu_rint)(real);
real F(__gpu_rough_reciprocal)(real), F(__gpu_rough_rsqrt)(real);

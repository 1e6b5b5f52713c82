// What the complex functions share.

#define complex_real real _Complex
#define RE __real__
#define IM __imag__
#define COMPLEX(x, y) __builtin_complex((real)(x), (real)(y))

// z times i, and z divided by i.
#define TURN_LEFT(z) COMPLEX(-IM z, RE z)
#define TURN_RIGHT(z) COMPLEX(IM z, -RE z)

real F(exp)(real);

// value * scale * e^x, which may be finite though e^x is not. `scale` is near 1.
static real F(times_exp)(real value, real scale, real x) {
    real step = PICK(700, 80);
    for (; x > step && value != 0 && ABS(value) < INF; x -= step, scale = 1)
        value *= scale * F(exp)(step);
    return value == 0 ? value * scale : value * (scale * F(exp)(x));
}

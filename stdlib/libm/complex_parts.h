// Making complex numbers and taking them apart.

#define complex_real real _Complex
#define RE __real__
#define IM __imag__
#define COMPLEX(x, y) __builtin_complex((real)(x), (real)(y))

// z times i, and z divided by i.
#define TURN_LEFT(z) COMPLEX(-IM z, RE z)
#define TURN_RIGHT(z) COMPLEX(IM z, -RE z)

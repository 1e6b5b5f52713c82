// Arguments for the math functions, and their error in units in the last place.

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    double x, y;
} Pair;

typedef struct {
    const char *name;
    // For double, then for float.
    double ulp[2];
} Limits;

static const double SPECIAL[] = {
    0,      -0.0,  1,      -1,      2,       -3,       0.5,       -2.5, 88.7,
    -103,   709.7, -745,   171.5,   1e22,    0x1p-1074, -0x1p-149, 1e-310,
    FLT_MAX, -DBL_MAX, INFINITY, -INFINITY, NAN,
    // Of all doubles, the closest to a multiple of pi / 2.
    6381956970095103 * 0x1p797,
};
enum { SPECIAL_COUNT = sizeof SPECIAL / sizeof *SPECIAL, USUAL_COUNT = 1024 };

static int failures;

static double random_argument(int is_float) {
    double unit = drand48() * 2 - 1;
    switch (lrand48() % 7) {
    case 0: return unit;
    case 1: return 4 * unit;
    case 2: return 30 * unit;
    case 3: return 760 * unit;
    case 4: return 1 + ldexp(unit, -lrand48() % (is_float ? 20 : 50));
    case 5: return ldexp(unit, lrand48() % 80 - 40);
    default: return ldexp(unit, is_float ? lrand48() % 280 - 150 : lrand48() % 2100 - 1075);
    }
}

// Every pair of special values, then random ones.
static Pair *arguments(int count, int is_float) {
    Pair *pairs = malloc(count * sizeof *pairs);
    srand48(1);
    for (int i = 0; i < count; i++) {
        int is_special = i < SPECIAL_COUNT * SPECIAL_COUNT;
        double x = is_special ? SPECIAL[i % SPECIAL_COUNT] : random_argument(is_float);
        double y = is_special ? SPECIAL[i / SPECIAL_COUNT] : random_argument(is_float);
        // Without `volatile`, gcc 12 drops this rounding as it vectorises.
        volatile float rounded[] = {x, y};
        pairs[i] = is_float ? (Pair){rounded[0], rounded[1]} : (Pair){x, y};
    }
    return pairs;
}

// The last place is that of `exact`, or of `scale` if that is larger. A wrong NaN, infinity or
// sign of zero is an infinite error.
static double error_in_ulp(double found, long double exact, long double scale, int is_float) {
    double rounded = is_float ? (float)exact : (double)exact;
    if (isnan(found) || isnan(rounded)) return isnan(found) && isnan(rounded) ? 0 : INFINITY;
    if (isinf(found) || isinf(rounded)) return found == rounded ? 0 : INFINITY;
    if (found == 0 && exact == 0 && scale == 0) return !signbit(found) == !signbit(rounded) ? 0 : INFINITY;
    int exponent = ilogbl(fmaxl(fmaxl(fabsl(exact), scale), is_float ? FLT_MIN : DBL_MIN));
    return fabsl(found - exact) / ldexpl(is_float ? FLT_EPSILON : DBL_EPSILON, exponent);
}

static double reported(double error, const Limits *limits, int is_float, Pair at) {
    if (error > limits->ulp[is_float] && failures++ < 20)
        printf("%s%s at %a, %a: %g ulp\n", limits->name, is_float ? "f" : "", at.x, at.y, error);
    return error;
}

static int measure(const Limits *limits, int function_count,
                   double largest_error(int function, int is_float, const Pair *, int count),
                   const char *asked_count) {
    int count = asked_count ? atoi(asked_count) : USUAL_COUNT;
    Pair *doubles = arguments(count, 0), *floats = arguments(count, 1);
    for (int function = 0; function < function_count; function++) {
        double of_double = largest_error(function, 0, doubles, count);
        double of_float = largest_error(function, 1, floats, count);
        if (asked_count) printf("| `%s` | %.1f | %.1f |\n", limits[function].name, of_double, of_float);
    }
    if (!failures) puts("ok");
    return failures != 0;
}

// Bessel functions of integer order. Equation numbers are those of Abramowitz and Stegun.

#include "precision.h"

double log(double), sin(double), cos(double);

#define EULER 0.57721566490153286
// From here on Hankel's expansion has full precision for the orders 0 and 1.
#define HANKEL_START 25
// Below this only the first term of each power series counts.
#define TINY 1e-9

// J and Y of one order.
typedef struct {
    double j, y;
} Kinds;

// What Miller's downward recurrence finds, all to one scale.
typedef struct {
    double j0, j1, wanted;
    // The sums in Neumann's expansions of Y0 and Y1 (9.1.88).
    double even_sum, odd_sum;
} Sequence;

// 9.2.5 and 9.2.6, for the order 0 or 1.
static Kinds hankel(int order, double x) {
    if (x == INF) return (Kinds){0, 0};
    double p = 1, q = 0, term = 1;
    for (int k = 1; k < 20; k += 2) {
        q += term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
        p += term *= ((2 * k + 1) * (2 * k + 1) - 4 * order) / (8 * (k + 1) * x);
    }
    double sum = sin(x) + cos(x), difference = sin(x) - cos(x), size = SQRT(1 / PI) / SQRT(x);
    double cosine = order ? difference : sum, sine = order ? -sum : difference;
    return (Kinds){size * (p * cosine - q * sine), size * (p * sine + q * cosine)};
}

static Sequence scaled(Sequence s, double by) {
    return (Sequence){s.j0 * by, s.j1 * by, s.wanted * by, s.even_sum * by, s.odd_sum * by};
}

static Sequence miller(long order, double x) {
    if (x < TINY) {
        double wanted = 1;
        for (long k = 1; k <= order && wanted != 0; k++) wanted *= x / (2 * k);
        return (Sequence){1, x / 2, wanted};
    }
    double reach = MAX(order, x), norm = 0;
    // On the way down, j0 is of order k and j1 of the next.
    Sequence s = {.j0 = 1};
    for (long k = reach + SQRT(40 * reach) + 16; k > 0; k--) {
        long half = k / 2;
        double signed_j = half % 2 ? -s.j0 : s.j0, lower = 2 * k / x * s.j0 - s.j1;
        if (k == order) s.wanted = s.j0;
        if (k % 2 == 0)
            norm += 2 * s.j0, s.even_sum += signed_j / half;
        else if (half > 0)
            s.odd_sum += signed_j * k / ((double)half * (half + 1));
        s.j1 = s.j0, s.j0 = lower;
        if (ABS(lower) > 0x1p500) s = scaled(s, 0x1p-500), norm *= 0x1p-500;
    }
    if (order == 0) s.wanted = s.j0;
    return scaled(s, 1 / (norm + s.j0));
}

// 9.1.27, from the orders 0 and 1.
static double upward(double previous, double current, long order, double x) {
    for (long k = 1; k < order && ABS(current) < INF; k++) {
        double next = 2 * k / x * current - previous;
        previous = current, current = next;
    }
    return order == 0 ? previous : current;
}

double jn(int n, double x) {
    if (x != x) return x;
    long order = n < 0 ? -(long)n : n;
    double size = ABS(x), value;
    if (size > HANKEL_START && size > order)
        value = upward(hankel(0, size).j, hankel(1, size).j, order, size);
    else
        value = miller(order, size).wanted;
    return order % 2 && (n < 0) != IS_NEGATIVE(x) ? -value : value;
}

double yn(int n, double x) {
    if (!(x >= 0)) return NOT_A_NUMBER;
    long order = n < 0 ? -(long)n : n;
    double zeroth = -INF, first = -INF;
    if (x > HANKEL_START) {
        zeroth = hankel(0, x).y, first = hankel(1, x).y;
    } else if (x > 0) {
        Sequence s = miller(0, x);
        double logarithm = log(x) + (EULER - LN2);
        zeroth = 2 / PI * (logarithm * s.j0 - 2 * s.even_sum);
        first = 2 / PI * ((logarithm - 1) * s.j1 - s.odd_sum) - 2 / PI * s.j0 / x;
    }
    double value = upward(zeroth, first, order, x);
    return order % 2 && n < 0 ? -value : value;
}

double j0(double x) { return jn(0, x); }
double j1(double x) { return jn(1, x); }
double y0(double x) { return yn(0, x); }
double y1(double x) { return yn(1, x); }

THROUGH_DOUBLE(j0)
THROUGH_DOUBLE(j1)
THROUGH_DOUBLE(y0)
THROUGH_DOUBLE(y1)
float jnf(int n, float x) { return jn(n, x); }
float ynf(int n, float x) { return yn(n, x); }

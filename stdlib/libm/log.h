// The core of the logarithms and of pow: x is 2^e (1 + f), with 1 + f between sqrt(1/2) and
// sqrt(2).

// Returns f, for a positive and finite x.
static real F(split_exponent)(real x, real *e) {
    int is_subnormal = x < MIN_NORMAL;
    word bits = BITS(is_subnormal ? x * SUBNORMAL_SCALE : x);
    word excess =
        (word)((unsigned_word)bits - BITS(PICK(0x1.6a09ep-1, 0x1.6a09ep-1f))) >> FRACTION_BITS;
    *e = (int)excess - (is_subnormal ? SUBNORMAL_SHIFT : 0);
    return FROM_BITS(bits - ((unsigned_word)excess << FRACTION_BITS)) - 1;
}

// u = 2f / (2 + f), in twice the precision. Then log(1 + f) = u + u^3 / 12 + u^5 / 80 + ...
static real F(series_variable)(real f, real *low) {
    real divisor = f + 2, reciprocal = ROUGH_RECIPROCAL(divisor);
#if IS_DOUBLE
    real error = FMA(-divisor, reciprocal, 1);
    reciprocal = FMA(FMA(error, error, error), reciprocal, reciprocal);
#endif
    real u = (f + f) * reciprocal;
    *low = FMA(-u, f, 2 * (f - u)) * reciprocal;
    return u;
}

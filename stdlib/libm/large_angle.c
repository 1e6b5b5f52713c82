// Payne and Hanek's reduction of a large angle, which multiplies by just those bits of 2 / pi
// that affect the result.

#include "precision.h"

#include "large_angle.h"

typedef unsigned __int128 Wide;

// The first word is the integer part.
static const unsigned long TWO_OVER_PI[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
    0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
    0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
    0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
};

// The 64 bits that follow the first `skipped`.
static unsigned long bits_after(int skipped) {
    const unsigned long *words = TWO_OVER_PI + (skipped >> 6);
    return words[0] << (skipped & 63) | words[1] >> 1 >> (~skipped & 63);
}

// For an x above 1 in size.
__attribute__((noinline)) Wide __reduce_large_angle(double x) {
    if (ABS(x) == INF) return (ReducedAngle){.rest = NOT_A_NUMBER}.packed;
    unsigned long one = 1ul << FRACTION_BITS, significand = (BITS(x) & (one - 1)) | one;
    // Earlier bits would add whole turns.
    int skipped = (BITS(ABS(x)) >> FRACTION_BITS) - BIAS - FRACTION_BITS + 62;
    // Turns, with the binary point at the top.
    Wide turns = (Wide)(significand * bits_after(skipped)) << 64;
    turns += (Wide)significand * bits_after(skipped + 64);
    turns += (Wide)significand * bits_after(skipped + 128) >> 64;
    long quarters = (turns + ((Wide)1 << 125)) >> 126;
    __int128 fraction = turns << 2;
    // In three parts, of which the first two convert exactly.
    long mask = (1l << 38) - 1;
    double high = (double)(long)(fraction >> 76) * 0x1p-52 +
                  (double)((long)(fraction >> 38) & mask) * 0x1p-90;
    double low = (double)((long)fraction & mask) * 0x1p-128;
    double rest = FMA(high, PI / 2, FMA(low, PI / 2, high * (PI_LOW / 2)));
    return (ReducedAngle){.rest = x < 0 ? -rest : rest, .quarters = x < 0 ? -quarters : quarters}
        .packed;
}

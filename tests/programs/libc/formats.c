#include "transcript.h"
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>

static void integers(Transcript *out) {
  static const long values[] = {0, 1, -1, 255, -32769, INT_MIN, LONG_MAX, LONG_MIN};
  for (int i = 0; i < sizeof values / sizeof *values; i++) {
    long l = values[i];
    int n = l;
    NOTE("%d|%5i|%-5d|%05d|%+d|% d|%.0d|%8.4d|%08.3d|%hhd|%hd", n, n, n, n, n, n, n, n, n, n, n);
    NOTE("%u|%x|%#X|%#o|%#.0o|%#010x|%hhu|%hx|%*d|%.*d", n, n, n, n, n, n, n, n, -7, n, -1, n);
    NOTE("%ld|%llu|%zx|%jd|%to|%20p", l, (long long)l, (size_t)l, l, (ptrdiff_t)l, (void *)l);
  }
}

static void note_double(Transcript *out, double x) {
  NOTE("%f|%.0f|%#.0f|%+012.2f|%e|%.0E|%-14.3e|%.17g", x, x, x, x, x, x, x, x);
  NOTE("%g|%.0g|%#.3g|% 10.2G|%a|%.0a|%#A|%020.3a|%.15a", x, x, x, x, x, x, x, x, x);
}

static void doubles(Transcript *out) {
  static const double values[] = {
      0, -0.0, 0.5, 1.5, 2.5, 0.125, 0.1, 9.9999996, 99999.96, 1e6, 0.0001, 0.00009999996,
      0.999999999, 1e23, 123456789, DBL_MAX, DBL_MIN, DBL_TRUE_MIN, INFINITY, -INFINITY, NAN};
  for (int i = 0; i < sizeof values / sizeof *values; i++)
    note_double(out, values[i]);
  unsigned long seed = 1;
  for (int i = 0; i < 12; i++) {
    seed = seed * 6364136223846793005 + 1442695040888963407;
    note_double(out, ldexp((long)seed, i * 9 - 120));
  }
  NOTE("%.1080f", DBL_MIN - DBL_TRUE_MIN);
}

static void text(Transcript *out) {
  char unterminated[3] = "abc", small[5];
  const char *volatile none = NULL;
  int count;
  NOTE("%s|%8s|%-8s|%.2s|%.3s|%c|%3c|%%|%s|%ls", "a", "b", "c", "def", unterminated, 'x', 'y', none, L"wide");
  NOTE("%d %s", snprintf(small, sizeof small, "%d", 1234567), small);
  NOTE("%d", snprintf(NULL, 0, "%1000d", 1));
  sprintf(small, "ab%nc", &count);
  NOTE("%s %d", small, count);
}

static void exercise(Transcript *out) {
  integers(out);
  doubles(out);
  text(out);
}

// Device code without a kernel, for other files to call.
#include "vector.h"

double scale = 1;

static double apply(double x) { return scale * x; }

double scaled(double x) { return apply(x); }

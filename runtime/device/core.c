// The files that nearly every kernel needs, compiled as one so that their headers are read once.
#include "barrier.c"
#include "kernel.c"
#include "parallel.c"
#include "reduce.c"
#include "schedule.c"
#include "teams.c"

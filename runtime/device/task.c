// Explicit tasks. Each runs at once in the thread that meets it, so there is only this to remember.
#include "runtime.h"
#include <omp.h>

// THIS.task is 0 outside all tasks. The level in it tells when a parallel region has begun since.
#define TASK(is_final) ((THIS.level + 1) * 2 + (is_final))

// Gives what __kmpc_task_end needs.
u32 __kmpc_task_begin(_Bool is_final) {
  u32 outer = THIS.task;
  THIS.task = TASK(is_final || omp_in_final());
  return outer;
}

void __kmpc_task_end(u32 outer) { THIS.task = outer; }

int omp_in_final(void) { return THIS.task == TASK(1); }

int omp_in_explicit_task(void) { return THIS.task == TASK(0) || omp_in_final(); }

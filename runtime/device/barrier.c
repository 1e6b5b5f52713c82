// Barriers. Each orders memory among the threads that it joins.
#include "runtime.h"

// NVIDIA's barriers order memory themselves; AMD's need fences around them.
#define ORDERED(barrier, scope) \
  do {                          \
    if (__gpu_is_amd())         \
      FENCE(RELEASE, scope);    \
    barrier;                    \
    if (__gpu_is_amd())         \
      FENCE(ACQUIRE, scope);    \
  } while (0)

// Joins the threads of the innermost parallel region.
void __kmpc_barrier(void) {
  if (!IN_TEAM_REGION)
    return;
  if (IS_PARTIAL_REGION) {
    __kmpc_barrier_simple_generic();
    __kmpc_barrier_simple_generic();
  } else {
    __kmpc_barrier_simple_spmd();
  }
}

// Joins the whole team, whose threads must all come to the same call.
void __kmpc_barrier_simple_spmd(void) {
  if (IS_WARP_TEAM)
    __kmpc_syncwarp(ALL_LANES);
  else
    ORDERED(__gpu_barrier_aligned(), WRKGRP);
}

// Joins the whole block, whose threads may come by different paths.
void __kmpc_barrier_simple_generic(void) { ORDERED(__gpu_barrier(), WRKGRP); }

// Joins all the teams of a block, outside parallel regions. In generic mode that is one thread.
void __kmpc_barrier_block(void) {
  if (!IS_GENERIC)
    ORDERED(__gpu_barrier_aligned(), WRKGRP);
}

void __kmpc_syncwarp(LaneMask lanes) { ORDERED(__gpu_sync_warp(lanes), WVFRNT); }

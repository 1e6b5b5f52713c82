// Generic mode: the main thread runs the serial code, and workers wait here for parallel regions.
#include "runtime.h"

// The main thread writes it before the barrier that wakes the workers.
static SHARED struct {
  // Null tells the workers to leave.
  Outlined region;
  void *captures;
  u32 threads;
  u32 round;
  Controls controls;
} work;

// `dispatch` calls the region; the compiler's own calls it directly.
void __kmpc_worker_state_machine(Dispatch dispatch) {
  if (__gpu_block_id() >= THIS.working_blocks)
    return;
  // In lock step, lanes waiting here would hold up the main thread in their wave.
  if (__gpu_is_lock_step() && __gpu_thread_id() >= __gpu_block_size() - WARP_SIZE)
    return;
  for (;;) {
    __kmpc_barrier_simple_generic();
    if (!work.region)
      return;
    THIS.round = work.round;
    THIS.controls = work.controls;
    __kmpc_run_partial_region(dispatch, work.region, work.captures, work.threads);
  }
}

void __kmpc_generic_state_machine(void) { __kmpc_worker_state_machine(__kmpc_call_region); }

// Called by the main thread, which takes no part in the region.
void __kmpc_run_on_workers(Outlined region, void *captures, u32 threads) {
  work.region = region;
  work.captures = captures;
  work.threads = threads;
  work.round = THIS.round;
  work.controls = THIS.controls;
  __kmpc_begin_partial_region();
  __kmpc_barrier_simple_generic();
  __kmpc_wait_outside_region();
}

void __kmpc_stop_workers(void) {
  work.region = 0;
  __kmpc_barrier_simple_generic();
}

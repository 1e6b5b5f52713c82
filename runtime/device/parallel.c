// Parallel regions.
//
// Hardware barriers count the whole block, so while a region has only part of it, the other
// threads keep joining its barriers. Each of those is a pair of hardware barriers, between which
// the others read the flag that marks the region's end.
#include "runtime.h"

static SHARED int region_has_ended;

// One thread calls this before the region's first barrier.
void __kmpc_begin_partial_region(void) { region_has_ended = 0; }

void __kmpc_wait_outside_region(void) {
  int has_ended;
  do {
    __kmpc_barrier_simple_generic();
    has_ended = region_has_ended;
    __kmpc_barrier_simple_generic();
  } while (!has_ended);
}

void __kmpc_call_region(Outlined region, void *captures) { region(captures); }

// Member by member, so that each stays a variable of its own.
static void copy_controls(Controls *to, const Controls *from) {
  to->num_threads = from->num_threads;
  to->schedule_kind = from->schedule_kind;
  to->schedule_chunk = from->schedule_chunk;
}

static void run_as_member(Dispatch dispatch, Outlined region, void *captures, u32 threads) {
  Controls outer;
  copy_controls(&outer, &THIS.controls);
  THIS.level = 1;
  THIS.region_size = threads;
  dispatch(region, captures);
  THIS.level = 0;
  copy_controls(&THIS.controls, &outer);
}

static void end_partial_region(void) {
  if (THIS.rank == 0)
    region_has_ended = 1;
  __kmpc_barrier_simple_generic();
  __kmpc_barrier_simple_generic();
}

// Every thread of the team calls this; the first `threads` of them run the region.
void __kmpc_run_partial_region(Dispatch dispatch, Outlined region, void *captures, u32 threads) {
  if (THIS.rank < threads) {
    run_as_member(dispatch, region, captures, threads);
    if (IS_GENERIC || threads < THIS.team_size)
      end_partial_region();
  } else if (!__gpu_is_lock_step() || WARP_ID * WARP_SIZE >= threads) {
    __kmpc_wait_outside_region();
  }
  // In lock step a barrier counts waves, so the members stood for the rest of their wave, which waits here.
  if (__gpu_is_lock_step())
    __kmpc_syncwarp(ALL_LANES);
}

// A region inside another has one thread.
void __kmpc_serialized_parallel(Outlined region, void *captures) {
  Controls outer;
  copy_controls(&outer, &THIS.controls);
  THIS.level++;
  region(captures);
  THIS.level--;
  copy_controls(&THIS.controls, &outer);
}

static u32 granted_threads(int condition, u32 num_threads) {
  u32 wanted = num_threads ? num_threads : THIS.controls.num_threads;
  return !condition ? 1 : wanted ? MIN(wanted, THIS.team_size) : THIS.team_size;
}

// `num_threads` is 0 where there is no clause. In SPMD mode every thread of the team calls this,
// and the compiler places the barriers around it. Workers cannot reach the main thread's stack, so
// in generic mode the captured values go to them through `shared_captures`.
void __kmpc_parallel_51(int condition, u32 num_threads, Outlined region, u64 *captures,
                        u64 *shared_captures, u32 words, int may_be_nested) {
  if (may_be_nested && CONFIGURATION.may_use_nested_parallelism && THIS.level > 0) {
    __kmpc_serialized_parallel(region, captures);
  } else if (IS_GENERIC) {
    for (u32 word = 0; word < words; word++)
      shared_captures[word] = captures[word];
    __kmpc_run_on_workers(region, shared_captures, granted_threads(condition, num_threads));
  } else if (CONFIGURATION.has_partial_regions) {
    u32 threads = granted_threads(condition, num_threads);
    if (THIS.rank == 0 && threads < THIS.team_size)
      __kmpc_begin_partial_region();
    __kmpc_run_partial_region(__kmpc_call_region, region, captures, threads);
  } else {
    run_as_member(__kmpc_call_region, region, captures, THIS.team_size);
  }
}

int __kmpc_masked(int filter) { return THREAD_NUM == (u32)filter; }

int __kmpc_single(void) { return THREAD_NUM == 0; }

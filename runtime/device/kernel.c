// A kernel's entry and exit: gives each thread its place in a team.
#include "runtime.h"

// Takes the kernel's first three parameters. Either count may be 0, for as many as the launch holds.
void __kmpc_target_launch(void *scratch, u32 team_count, u32 thread_limit) {
  THIS.scratch = scratch;
  THIS.team_count = team_count;
  THIS.thread_limit = thread_limit;
}

static void place(u32 team_size, u32 teams_per_block, u32 team_in_block, u32 rank) {
  THIS.team_size = team_size;
  THIS.teams_per_block = teams_per_block;
  THIS.team_in_block = team_in_block;
  THIS.rank = rank;
}

static void form_teams(void) {
  u32 threads = __gpu_block_size(), thread = __gpu_thread_id();
  THIS.is_warp_team = CONFIGURATION.team_width == WARP_OR_BLOCK_TEAMS &&
                      THIS.team_count > __gpu_grid_size() &&
                      (CONFIGURATION.has_whole_warps || threads % WARP_SIZE == 0);
  if (IS_LANE_TEAM) {
    place(1, threads, thread, 0);
  } else if (IS_WARP_TEAM) {
    place(WARP_SIZE, threads / WARP_SIZE, WARP_ID, thread % WARP_SIZE);
  } else if (IS_GENERIC) {
    // The last warp is the main thread's.
    u32 workers = threads - WARP_SIZE, limit = THIS.thread_limit;
    place(limit && limit < workers ? limit : workers, 1, 0, thread);
  } else {
    place(threads, 1, 0, thread);
  }
}

static void count_teams(void) {
  THIS.working_blocks = MIN(__gpu_grid_size(), CONFIGURATION.max_blocks);
  u32 room = THIS.working_blocks * THIS.teams_per_block;
  if (CONFIGURATION.team_count == ANY_COUNT || THIS.team_count == 0 ||
      (CONFIGURATION.team_count == AT_MOST_COUNT && THIS.team_count > room))
    THIS.team_count = room;
}

// Every thread calls this. It returns -1 in those that must run the user's code.
int __kmpc_target_init(const KernelEnvironment *environment) {
  THIS.level = 0;
  THIS.controls.num_threads = 0;
  THIS.controls.schedule_kind = 0;
  THIS.controls.schedule_chunk = 0;
  THIS.task = 0;
  THIS.shared_stack_top = 0;
  form_teams();
  count_teams();
  THIS.round = __gpu_block_id() * THIS.teams_per_block;

  if (__gpu_block_id() >= CONFIGURATION.max_blocks)
    return __gpu_thread_id();
  if (!IS_GENERIC || __gpu_thread_id() == __gpu_block_size() - WARP_SIZE)
    return -1;
  if (environment->configuration.use_generic_state_machine)
    __kmpc_generic_state_machine();
  return __gpu_thread_id();
}

void __kmpc_target_deinit(void) {
  if (IS_GENERIC)
    __kmpc_stop_workers();
}

// The device runtime's state, and the functions that its files share.
#ifndef RUNTIME_H
#define RUNTIME_H
#include "gpu.h"

enum ExecMode { GENERIC = 1, SPMD = 2, GENERIC_TURNED_SPMD = 3 };
enum TeamWidth { BLOCK_TEAMS, WARP_OR_BLOCK_TEAMS, LANE_TEAMS };
// How closely the kernel must keep to the team count that the launch asks for.
enum TeamCount { EXACT_COUNT, AT_MOST_COUNT, ANY_COUNT };

// The compiler makes one constant for each kernel, so that branches on it fold away.
typedef struct {
  struct {
    u8 use_generic_state_machine;
    u8 may_use_nested_parallelism;
    u8 exec_mode;
    u8 team_width;
    // Whether a parallel region may have fewer threads than its team.
    u8 has_partial_regions;
    u8 has_whole_warps;
    u8 team_count;
    // The blocks that work.
    u32 max_blocks;
  } configuration;
  const char *ident;
  void *dynamic_environment;
} KernelEnvironment;

// What a task inherits from the one that made it.
typedef struct {
  // 0 asks for the whole team.
  u32 num_threads;
  u32 schedule_kind;
  u32 schedule_chunk;
} Controls;

// One for each thread. It is an ordinary local of the kernel, so optimisation keeps it in registers.
typedef struct {
  // The compiler keeps this here for __gpu_environment() in functions that are not inlined.
  const KernelEnvironment *environment;
  void *scratch;
  u32 thread_limit;

  u32 team_count;
  u32 teams_per_block;
  u32 working_blocks;
  // The block runs its teams in rounds. This is the first team of the current round.
  u32 round;
  u32 team_in_block;
  u32 team_size;
  // This thread's place in its team.
  u32 rank;
  int is_warp_team;

  // Only level 1 can have more than one thread.
  u32 level;
  u32 region_size;
  Controls controls;
  u32 task;

  LaneMask shuffle_lanes;
  u32 shared_stack_top;
} ThreadState;

_Static_assert(sizeof(ThreadState) <= 96, "the compiler reserves this much");

const KernelEnvironment *__gpu_environment(void);
ThreadState *__gpu_thread_state(void);

#define THIS (*__gpu_thread_state())
#define CONFIGURATION (__gpu_environment()->configuration)

#define IS_GENERIC (CONFIGURATION.exec_mode == GENERIC)
#define IS_LANE_TEAM (CONFIGURATION.team_width == LANE_TEAMS)
#define IS_WARP_TEAM (CONFIGURATION.team_width == WARP_OR_BLOCK_TEAMS && THIS.is_warp_team)
// Whether this thread runs the outermost parallel region itself, with the rest of its team.
#define IN_TEAM_REGION (!IS_LANE_TEAM && THIS.level == 1)
#define IS_PARTIAL_REGION \
  (IS_GENERIC || (CONFIGURATION.has_partial_regions && THIS.region_size < THIS.team_size))

#define TEAM_NUM (THIS.round + THIS.team_in_block)
#define THREAD_NUM (IN_TEAM_REGION ? THIS.rank : 0)
#define NUM_THREADS (IN_TEAM_REGION ? THIS.region_size : 1)

typedef void (*Outlined)(void *captures);
typedef void (*Dispatch)(Outlined region, void *captures);

// teams.c
int __kmpc_is_last_round(void);
u32 __kmpc_teams_in_round(void);
u32 __kmpc_blocks_with_teams(void);
u32 __kmpc_block_rank(void);
u32 __kmpc_block_threads(void);

// state_machine.c
void __kmpc_run_on_workers(Outlined region, void *captures, u32 threads);
void __kmpc_stop_workers(void);
void __kmpc_generic_state_machine(void);

// parallel.c
void __kmpc_begin_partial_region(void);
void __kmpc_run_partial_region(Dispatch dispatch, Outlined region, void *captures, u32 threads);
void __kmpc_call_region(Outlined region, void *captures);
void __kmpc_wait_outside_region(void);

// barrier.c
void __kmpc_barrier(void);
void __kmpc_barrier_simple_spmd(void);
void __kmpc_barrier_simple_generic(void);
void __kmpc_barrier_block(void);
void __kmpc_syncwarp(LaneMask lanes);

// storage.c
void *__kmpc_alloc_shared(u64 size);
void __kmpc_free_shared(void *memory, u64 size);

#endif

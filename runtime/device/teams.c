// A block runs its teams in rounds, so any grid serves any number of teams:
//
//   if (__kmpc_teams_begin())
//     do { if (__kmpc_has_team()) ...; } while (__kmpc_teams_next());
//
// All of a block's threads go through every round, since a reduction needs them all. Unless the
// team count must be exact, it is cut to what one round holds, and the loop folds away.
#include "runtime.h"

#define FILLS_GRID (CONFIGURATION.team_count == ANY_COUNT)
#define TEAMS_LEFT (THIS.team_count - THIS.round)

int __kmpc_teams_begin(void) { return FILLS_GRID || THIS.round < THIS.team_count; }

int __kmpc_is_last_round(void) {
  return CONFIGURATION.team_count != EXACT_COUNT ||
         TEAMS_LEFT <= THIS.working_blocks * THIS.teams_per_block;
}

int __kmpc_teams_next(void) {
  if (__kmpc_is_last_round())
    return 0;
  THIS.round += THIS.working_blocks * THIS.teams_per_block;
  return 1;
}

u32 __kmpc_teams_in_round(void) {
  return FILLS_GRID ? THIS.teams_per_block : MIN(THIS.teams_per_block, TEAMS_LEFT);
}

u32 __kmpc_blocks_with_teams(void) {
  if (FILLS_GRID)
    return THIS.working_blocks;
  return MIN(THIS.working_blocks, (THIS.team_count - 1) / THIS.teams_per_block + 1);
}

int __kmpc_has_team(void) {
  return FILLS_GRID || CONFIGURATION.team_width == BLOCK_TEAMS || THIS.team_in_block < TEAMS_LEFT;
}

// Whether this is the thread that stands for its team in serial code.
int __kmpc_is_main_thread(void) { return IS_GENERIC || THIS.rank == 0; }

// The threads of a block that run code outside parallel regions: all of them, but in generic mode.
u32 __kmpc_block_rank(void) { return IS_GENERIC ? 0 : __gpu_thread_id(); }

u32 __kmpc_block_threads(void) { return IS_GENERIC ? 1 : __gpu_block_size(); }

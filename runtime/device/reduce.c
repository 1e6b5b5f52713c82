// Reductions, in layers: lanes, warps, a block, the teams.
//
// The runtime never sees the reduced types. It moves and combines a reduce list, which points at a
// thread's private copies, through helpers that the compiler generates. The order of combination
// depends on the launch's shape alone, so a floating-point result is repeatable.
#include "runtime.h"

// The runtime's regions always fill a warp from its first lane, so it needs only the first two.
enum ShuffleVersion { FULL_WARP, LEADING_LANES, SCATTERED_LANES };

typedef void (*ShuffleAndReduce)(void *list, int lane, int offset, int version);
typedef void (*InterWarpCopy)(void *list, int warps);
typedef void (*RecordHelper)(void *buffer, int index, void *list);

int __kmpc_shuffle_int32(int value, int offset) {
  return __gpu_shuffle_down(THIS.shuffle_lanes, value, offset);
}

long __kmpc_shuffle_int64(long value, int offset) {
  u32 low = __kmpc_shuffle_int32(value, offset), high = __kmpc_shuffle_int32((u64)value >> 32, offset);
  return __gpu_join_words(low, high);
}

// Lets lanes read what other lanes' copies point to.
void __kmpc_shuffle_sync(void) { __kmpc_syncwarp(THIS.shuffle_lanes); }

// The barrier of `inter_warp_copy`: it joins the threads that are reducing.
void __kmpc_reduction_barrier(void) {
  if (THIS.level == 0)
    __kmpc_barrier_block();
  else
    __kmpc_barrier();
}

// The first `lanes` lanes call this; lane 0 gets the result. With an odd count, the last value moves down.
static void reduce_leading_lanes(void *list, ShuffleAndReduce shuffle, u32 lanes) {
  THIS.shuffle_lanes = FIRST_LANES(lanes);
  for (; lanes > 1; lanes = (lanes + 1) / 2)
    shuffle(list, __gpu_lane_id(), lanes / 2, LEADING_LANES);
}

static void reduce_full_warp(void *list, ShuffleAndReduce shuffle) {
  THIS.shuffle_lanes = ALL_LANES;
  for (u32 offset = WARP_SIZE / 2; offset > 0; offset /= 2)
    shuffle(list, __gpu_lane_id(), offset, FULL_WARP);
}

// Lane 0 of each of the first `warps` warps has a value; thread 0 gets the result. One barrier.
static void reduce_warps(void *list, ShuffleAndReduce shuffle, InterWarpCopy copy, u32 warps) {
  copy(list, warps);
  if (__gpu_thread_id() < warps)
    reduce_leading_lanes(list, shuffle, warps);
}

// The first `threads` threads have a value, and whole warps of them take the quick way.
static void reduce_lanes(void *list, ShuffleAndReduce shuffle, u32 threads) {
  u32 first = WARP_ID * WARP_SIZE;
  if (CONFIGURATION.has_whole_warps || first + WARP_SIZE <= threads)
    reduce_full_warp(list, shuffle);
  else if (__gpu_thread_id() < threads)
    reduce_leading_lanes(list, shuffle, threads - first);
}

#define WARPS(threads) (((threads) + WARP_SIZE - 1) / WARP_SIZE)

// Every thread of the region calls this. It returns 1 in the one that must fold the list into the
// originals. A barrier must follow before the next reduction.
int __kmpc_nvptx_parallel_reduce_nowait_v2(void *list, ShuffleAndReduce shuffle, InterWarpCopy copy) {
  if (!IN_TEAM_REGION)
    return 1;
  reduce_lanes(list, shuffle, IS_WARP_TEAM ? __gpu_block_size() : THIS.region_size);
  if (IS_WARP_TEAM)
    __kmpc_syncwarp(ALL_LANES);
  else
    reduce_warps(list, shuffle, copy, WARPS(THIS.region_size));
  return THIS.rank == 0;
}

// The launch's scratch memory, or failing that the module's own.
void *__kmpc_reduction_buffer(void *own) { return THIS.scratch ? THIS.scratch : own; }

// The buffer starts with the count of blocks that have finished; the last one clears it.
static int is_last_to_finish(u32 *finished, u32 blocks) {
  u32 earlier = __scoped_atomic_fetch_add(finished, 1, __ATOMIC_ACQ_REL, __MEMORY_SCOPE_DEVICE);
  if (earlier != blocks - 1)
    return 0;
  *finished = 0;
  return 1;
}

// Combines the values of this round's teams in the block's first thread.
static void reduce_teams_of_block(void *list, ShuffleAndReduce shuffle, InterWarpCopy copy) {
  if (!IS_LANE_TEAM && !IS_WARP_TEAM)
    return;
  u32 teams = __kmpc_teams_in_round();
  if (IS_LANE_TEAM)
    reduce_lanes(list, shuffle, teams);
  reduce_warps(list, shuffle, copy, IS_LANE_TEAM ? WARPS(teams) : teams);
}

// All of a block's threads call this in each round; in generic mode, the main thread alone. The
// value is that of each team's main thread. It returns 1 in one thread of the block that finishes
// last, which must fold the list into the originals. No block waits for another.
int __kmpc_nvptx_teams_reduce_nowait_v2(void *buffer, u32 records, void *list,
                                        ShuffleAndReduce shuffle, InterWarpCopy copy,
                                        RecordHelper list_to_global_copy,
                                        RecordHelper list_to_global_reduce,
                                        RecordHelper global_to_list_copy,
                                        RecordHelper global_to_list_reduce) {
  static SHARED int is_last_block;
  u32 block = __gpu_block_id(), rank = __kmpc_block_rank(), threads = __kmpc_block_threads();
  // The kernel lets no more blocks work than there are records.
  u32 blocks = __kmpc_blocks_with_teams();
  int is_last_round = __kmpc_is_last_round();

  reduce_teams_of_block(list, shuffle, copy);
  if (rank == 0) {
    if (THIS.round == block * THIS.teams_per_block)
      list_to_global_copy(buffer, block, list);
    else
      list_to_global_reduce(buffer, block, list);
    if (is_last_round)
      is_last_block = is_last_to_finish(buffer, blocks);
  }
  __kmpc_barrier_block();
  if (!is_last_round || !is_last_block)
    return 0;

  FENCE(ACQUIRE, DEVICE);
  u32 holders = MIN(blocks, threads);
  if (rank < holders) {
    global_to_list_copy(buffer, rank, list);
    for (u32 record = rank + threads; record < blocks; record += threads)
      global_to_list_reduce(buffer, record, list);
    if (!IS_GENERIC)
      reduce_leading_lanes(list, shuffle, MIN(holders - WARP_ID * WARP_SIZE, WARP_SIZE));
  }
  if (!IS_GENERIC)
    reduce_warps(list, shuffle, copy, WARPS(holders));
  return rank == 0;
}

// Ends the fold. Nothing is held during it, so there is nothing to release.
void __kmpc_nvptx_end_reduce_nowait(void) {}

// Shares out a loop's iterations, which are numbered from 0.
//
// Where the schedule is the compiler's choice, member `rank` of `size` takes every `size`th
// iteration. A stated schedule hands out chunks through __kmpc_dispatch_init and _next.
#include "runtime.h"

enum Group { TEAMS = 1, THREADS = 2 };
enum Kind { STATIC = 1, DYNAMIC, GUIDED, AUTO, RUNTIME };

// Unless a block runs teams in rounds, all the threads of all the teams can be counted in 32 bits.
#define OF_ALL_TEAMS(teams, more)                                          \
  (CONFIGURATION.team_count == EXACT_COUNT ? (u64)(teams) * NUM_THREADS + (more) \
                                           : (teams) * NUM_THREADS + (more))

u64 __kmpc_loop_rank(int groups) {
  if (groups == TEAMS)
    return TEAM_NUM;
  return groups == THREADS ? THREAD_NUM : OF_ALL_TEAMS(TEAM_NUM, THREAD_NUM);
}

u64 __kmpc_loop_size(int groups) {
  if (groups == TEAMS)
    return THIS.team_count;
  return groups == THREADS ? NUM_THREADS : OF_ALL_TEAMS(THIS.team_count, 0);
}

// The compiler reserves eight words for it, and reads the first two.
typedef struct {
  u64 begin, end;
  // What is left of the loop, and how it is cut.
  u64 next, last, chunk, stride;
  u64 chunks_seen;
} Chunks;

// The team's first unclaimed iteration, under a dynamic or guided schedule.
static SHARED u64 unclaimed;

static int resolve(int kind) {
  if (kind != RUNTIME)
    return kind;
  kind = THIS.controls.schedule_kind & 0xff;
  return kind == DYNAMIC || kind == GUIDED ? kind : STATIC;
}

static int is_claimed(int kind) { return resolve(kind) != STATIC && NUM_THREADS > 1; }

static u64 chunk_size(int kind, long chunk) {
  if (kind == RUNTIME)
    chunk = (int)THIS.controls.schedule_chunk;
  return chunk > 0 ? chunk : resolve(kind) != STATIC;
}

static u64 saturating_multiply(u64 a, u64 b) {
  u64 product;
  return __builtin_mul_overflow(a, b, &product) ? ~0ul : product;
}

static void skip(Chunks *chunks, u64 count) { chunks->next += MIN(count, chunks->last - chunks->next); }

static void deal_statically(Chunks *chunks, u64 rank, u64 size) {
  if (chunks->chunk) {
    chunks->stride = saturating_multiply(chunks->chunk, size);
    skip(chunks, saturating_multiply(chunks->chunk, rank));
  } else {
    u64 count = chunks->last - chunks->next, share = count / size, extra = count % size;
    chunks->chunk = share + (rank < extra);
    chunks->stride = count;
    skip(chunks, share * rank + MIN(rank, extra));
  }
}

static void start(Chunks *chunks, int kind, long chunk, u64 begin, u64 end) {
  chunks->next = begin;
  chunks->last = end;
  chunks->chunk = chunk_size(kind, chunk);
}

// Every member of the group calls this, for iterations `begin` to `end`. `chunk` is 0 if not stated.
void __kmpc_dispatch_init(Chunks *chunks, int group, int kind, long chunk, u64 begin, u64 end) {
  start(chunks, kind, chunk, begin, end);
  if (kind != STATIC && is_claimed(kind)) {
    // Some threads may still be in an earlier loop that has `nowait`.
    __kmpc_barrier();
    if (THIS.rank == 0)
      unclaimed = begin;
    __kmpc_barrier();
  } else {
    deal_statically(chunks, __kmpc_loop_rank(group), __kmpc_loop_size(group));
  }
}

static int take(Chunks *chunks, u64 begin, u64 length) {
  chunks->begin = begin;
  chunks->end = begin + MIN(length, chunks->last - begin);
  return chunks->begin < chunks->end;
}

static int claim(Chunks *chunks, int kind) {
  // No add can wrap the counter unless the loop or its chunk is near 2^64 long.
  if (resolve(kind) == DYNAMIC && (chunks->last | chunks->chunk) >> 52 == 0) {
    u64 begin = __scoped_atomic_fetch_add(&unclaimed, chunks->chunk, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
    return begin < chunks->last && take(chunks, begin, chunks->chunk);
  }
  u64 begin = __scoped_atomic_load_n(&unclaimed, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
  for (;;) {
    u64 share = resolve(kind) == GUIDED ? (chunks->last - begin) / (2 * THIS.region_size) : 0;
    if (!take(chunks, begin, share > chunks->chunk ? share : chunks->chunk))
      return 0;
    if (__scoped_atomic_compare_exchange_n(&unclaimed, &begin, chunks->end, 0, __ATOMIC_RELAXED,
                                           __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP))
      return 1;
  }
}

// Sets `begin` and `end` to this member's next chunk, or returns 0.
int __kmpc_dispatch_next(Chunks *chunks, int kind) {
  if (kind != STATIC && is_claimed(kind))
    return claim(chunks, kind);
  int found = take(chunks, chunks->next, chunks->chunk);
  skip(chunks, chunks->stride);
  return found;
}

// An ordered loop's chunks go round the threads with a barrier before each, so no thread spins.
// Every thread sees every chunk, empty unless it is its own.
void __kmpc_ordered_init(Chunks *chunks, int group, int kind, long chunk, u64 begin, u64 end) {
  start(chunks, kind, chunk, begin, end);
  chunks->stride = end - begin;
  chunks->chunks_seen = 0;
}

int __kmpc_ordered_next(Chunks *chunks, int kind) {
  u64 turn = chunks->chunks_seen++, size = NUM_THREADS, count = chunks->stride;
  __kmpc_barrier();
  if (!take(chunks, chunks->next, chunks->chunk ? chunks->chunk : count / size + (turn < count % size)))
    return 0;
  chunks->next = chunks->end;
  if (turn % size != THREAD_NUM)
    chunks->begin = chunks->end;
  return 1;
}

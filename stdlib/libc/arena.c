// Hands out blocks of one large region to any number of threads, with no lock.
//
// The region is cut into granules, each with a bit that says whether it is taken. A thread takes a
// run of bits with atomic ORs and gives it back with ANDs, so free neighbours merge by themselves.
// One atomic addition to a cursor sends each thread to a different run, which is nearly always free.
// No thread ever waits for another, so lanes that run in lock step are safe.
#include "arena.h"

enum { MOST_GRANULES = 1 << 22, SMALLEST_GRANULE_LOG = 4, MOST_DOUBLINGS = 6, TRIES = 3, NONE = -1 };

static u64 taken[MOST_GRANULES / 64];
static u32 cursor;
// The cursor circles in the first part of the region, which doubles when it gets crowded. Memory is
// then reused while it is in the cache, and the rest stays whole for large blocks.
static u32 doublings;

static u32 granule_log(Region arena) {
  u32 log = 64 - __builtin_clzl((arena.bytes - 1) / MOST_GRANULES | 1);
  return log > SMALLEST_GRANULE_LOG ? log : SMALLEST_GRANULE_LOG;
}

static u32 granules_in(Region arena, size_t bytes) { return ((bytes - 1) >> granule_log(arena)) + 1; }
static u32 next_word(u32 bit) { return (bit | 63) + 1; }

// The bits from `first` up to `end` that are in the word of `first`.
static u64 mask(u32 first, u32 end) { return ~0ul >> (64 - (MIN(end, next_word(first)) - first)) << first % 64; }

static void clear(u32 first, u32 end) {
  for (; first < end; first = next_word(first))
    __atomic_fetch_and(&taken[first / 64], ~mask(first, end), __ATOMIC_RELAXED);
}

// Takes all of the run or none of it.
static int claim(u32 first, u32 count) {
  for (u32 bit = first, end = first + count; bit < end; bit = next_word(bit)) {
    u64 wanted = mask(bit, end), before = __atomic_fetch_or(&taken[bit / 64], wanted, __ATOMIC_RELAXED);
    if (before & wanted) {
      __atomic_fetch_and(&taken[bit / 64], before | ~wanted, __ATOMIC_RELAXED);
      clear(first, bit);
      return 0;
    }
  }
  return 1;
}

static u32 claim_at_cursor(u32 count, u32 total) {
  for (u32 level = __atomic_load_n(&doublings, __ATOMIC_RELAXED);; level++) {
    u32 window = total >> (MOST_DOUBLINGS - level);
    for (int i = 0; i < TRIES && count <= window; i++) {
      u32 first = __atomic_fetch_add(&cursor, count, __ATOMIC_RELAXED) % window;
      if (first + count <= total && claim(first, count))
        return first;
    }
    if (level == MOST_DOUBLINGS)
      return NONE;
    __atomic_fetch_max(&doublings, level + 1, __ATOMIC_RELAXED);
  }
}

// Claims the first free run that lies between `first` and `limit`.
static u32 claim_first_fit(u32 count, u32 first, u32 limit) {
  for (u32 bit = first; first + count <= limit;) {
    u64 in_the_way = __atomic_load_n(&taken[bit / 64], __ATOMIC_RELAXED) & mask(bit, first + count);
    if (in_the_way)
      bit = first = next_word(bit) - __builtin_clzl(in_the_way);
    else if (next_word(bit) < first + count)
      bit = next_word(bit);
    else if (claim(first, count))
      return first;
    else
      bit = ++first;
  }
  return NONE;
}

static u32 claim_anywhere(u32 count, u32 total) {
  u32 start = __atomic_load_n(&cursor, __ATOMIC_RELAXED) % total;
  u32 first = claim_first_fit(count, start, total);
  if (first == NONE)
    first = claim_first_fit(count, 0, MIN(start + count, total));
  if (first != NONE)
    __atomic_store_n(&cursor, first + count, __ATOMIC_RELAXED);
  return first;
}

char *__ompcc_arena_take(Region arena, size_t bytes, int searches_everywhere) {
  u32 total = arena.bytes >> granule_log(arena), count = granules_in(arena, bytes);
  if (bytes > arena.bytes || count > total)
    return NULL;
  u32 first = claim_at_cursor(count, total);
  if (first == NONE && searches_everywhere)
    first = claim_anywhere(count, total);
  // The block's last owner has finished with it.
  FENCE(ACQUIRE, DEVICE);
  return first == NONE ? NULL : arena.start + ((size_t)first << granule_log(arena));
}

void __ompcc_arena_give_back(Region arena, Region block) {
  u32 first = (block.start - arena.start) >> granule_log(arena);
  FENCE(RELEASE, DEVICE);
  clear(first, first + granules_in(arena, block.bytes));
}

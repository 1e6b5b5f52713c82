// Locks and critical sections.
//
// A lane that spins in lock step keeps the lane that holds the lock from running. There, the
// compiler passes lanes through such code one at a time:
//
//   for (lanes = __kmpc_lanes_begin(); lanes; lanes = __kmpc_lanes_next(lanes))
//     if (__kmpc_is_lane_turn(lanes)) ...;
#include "runtime.h"
#include <omp.h>

LaneMask __kmpc_lanes_begin(void) { return __gpu_active_lanes(); }

int __kmpc_is_lane_turn(LaneMask waiting) { return __gpu_trailing_zeros64(waiting) == __gpu_lane_id(); }

LaneMask __kmpc_lanes_next(LaneMask waiting) {
  // A collective in each round keeps the optimiser from moving the guarded code out of the loop.
  __gpu_sync_warp(__gpu_active_lanes());
  return waiting & (waiting - 1);
}

static int try_acquire(u32 *lock) {
  return !__scoped_atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_DEVICE);
}

void __kmpc_critical(u32 *lock) {
  while (!try_acquire(lock))
    __gpu_pause();
}

void __kmpc_end_critical(u32 *lock) {
  __scoped_atomic_store_n(lock, 0, __ATOMIC_RELEASE, __MEMORY_SCOPE_DEVICE);
}

void omp_init_lock(omp_lock_t *lock) { lock->__state = 0; }

void omp_init_lock_with_hint(omp_lock_t *lock, omp_sync_hint_t hint) { omp_init_lock(lock); }

void omp_destroy_lock(omp_lock_t *lock) {}

void omp_set_lock(omp_lock_t *lock) { __kmpc_critical(&lock->__state); }

void omp_unset_lock(omp_lock_t *lock) { __kmpc_end_critical(&lock->__state); }

int omp_test_lock(omp_lock_t *lock) { return try_acquire(&lock->__state); }

void omp_init_nest_lock(omp_nest_lock_t *lock) {
  lock->__state = 0;
  lock->__depth = 0;
  lock->__owner = 0;
}

void omp_init_nest_lock_with_hint(omp_nest_lock_t *lock, omp_sync_hint_t hint) {
  omp_init_nest_lock(lock);
}

void omp_destroy_nest_lock(omp_nest_lock_t *lock) {}

static void set_owner(omp_nest_lock_t *lock, u64 owner) {
  __scoped_atomic_store_n(&lock->__owner, owner, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

int omp_test_nest_lock(omp_nest_lock_t *lock) {
  u64 this_thread = (u64)__gpu_block_id() * __gpu_block_size() + __gpu_thread_id() + 1;
  if (__scoped_atomic_load_n(&lock->__owner, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE) != this_thread) {
    if (!try_acquire(&lock->__state))
      return 0;
    set_owner(lock, this_thread);
  }
  return ++lock->__depth;
}

void omp_set_nest_lock(omp_nest_lock_t *lock) {
  while (!omp_test_nest_lock(lock))
    __gpu_pause();
}

void omp_unset_nest_lock(omp_nest_lock_t *lock) {
  if (--lock->__depth == 0) {
    set_owner(lock, 0);
    __kmpc_end_critical(&lock->__state);
  }
}

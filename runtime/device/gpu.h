// What the hardware provides. The compiler turns a call of each of these into one operation.
#ifndef GPU_H
#define GPU_H

typedef unsigned char u8;
typedef unsigned u32;
typedef unsigned long u64;
typedef u64 LaneMask;

#define SHARED __attribute__((ompcc_shared))

int __gpu_warp_size(void);
u32 __gpu_default_block_size(void);
int __gpu_is_amd(void);
int __gpu_is_lock_step(void);

u32 __gpu_thread_id(void);
u32 __gpu_lane_id(void);
u32 __gpu_block_id(void);
u32 __gpu_block_size(void);
u32 __gpu_grid_size(void);

void __gpu_barrier_aligned(void);
void __gpu_barrier(void);
void __gpu_sync_warp(LaneMask lanes);
LaneMask __gpu_active_lanes(void);
u32 __gpu_shuffle_down(LaneMask lanes, u32 value, u32 offset);
u64 __gpu_join_words(u32 low, u32 high);
u64 __gpu_trailing_zeros64(u64 value);

u64 __gpu_nanoseconds(void);
void __gpu_pause(void);
void __gpu_trap(void);

#define WARP_SIZE ((u32)__gpu_warp_size())
#define WARP_ID (__gpu_thread_id() / WARP_SIZE)
#define FIRST_LANES(count) (~0ul >> (64 - (count)))
#define ALL_LANES FIRST_LANES(WARP_SIZE)
#define FENCE(order, scope) __scoped_atomic_thread_fence(__ATOMIC_##order, __MEMORY_SCOPE_##scope)
#define MIN(a, b)                       \
  ({                                    \
    __auto_type left = (a);             \
    __auto_type right = (b);            \
    left < right ? left : right;        \
  })

#endif

// Memory management (C17 7.22.3).
//
// On AMD the arena is the whole heap, which the host runtime supplies. On NVIDIA it is a part of the
// driver's heap, and the driver's own, slower malloc serves what is large or finds no room.
#include "arena.h"

enum { ALIGNMENT = 16, LARGEST_DRIVER_ARENA = 32 << 20, SMALLEST_DRIVER_ARENA = 1 << 20 };

Region __ompcc_heap;

static Region driver_arena;
static enum { ABSENT, BEING_MADE, READY } driver_arena_state;

// The first caller asks the driver. The others may wait, as NVIDIA's lanes run independently.
static void make_driver_arena(void) {
  typeof(driver_arena_state) absent = ABSENT;
  if (__atomic_compare_exchange_n(&driver_arena_state, &absent, BEING_MADE, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    for (size_t bytes = LARGEST_DRIVER_ARENA; !driver_arena.start && bytes >= SMALLEST_DRIVER_ARENA; bytes /= 4) {
      driver_arena.start = __driver_malloc(bytes);
      driver_arena.bytes = driver_arena.start ? bytes : 0;
    }
    __atomic_store_n(&driver_arena_state, READY, __ATOMIC_RELEASE);
  }
  while (__atomic_load_n(&driver_arena_state, __ATOMIC_ACQUIRE) != READY)
    __gpu_pause();
}

static Region arena(void) {
  if (__gpu_is_amd())
    return __ompcc_heap;
  if (__atomic_load_n(&driver_arena_state, __ATOMIC_ACQUIRE) != READY)
    make_driver_arena();
  return driver_arena;
}

static char *take(size_t bytes) {
  Region region = arena();
  if (__gpu_is_amd())
    return __ompcc_arena_take(region, bytes, 1);
  char *block = bytes <= region.bytes / 16 ? __ompcc_arena_take(region, bytes, 0) : NULL;
  return block ? block : __driver_malloc(bytes);
}

// Just before the memory that a caller gets is a record of the block that it lies in.
static Region *block_of(void *memory) { return (Region *)memory - 1; }

__attribute__((noinline)) void *aligned_alloc(size_t alignment, size_t size) {
  if (alignment & (alignment - 1))
    return NULL;
  alignment = alignment > ALIGNMENT ? alignment : ALIGNMENT;
  char *start = size < -alignment ? take(alignment + size) : NULL;
  if (!start)
    return NULL;
  char *memory = start + alignment - ((size_t)start & (alignment - 1));
  *block_of(memory) = (Region){start, alignment + size};
  return memory;
}

__attribute__((noinline)) void free(void *memory) {
  if (!memory)
    return;
  Region block = *block_of(memory), region = arena();
  if (__gpu_is_amd() || (size_t)block.start - (size_t)region.start < region.bytes)
    __ompcc_arena_give_back(region, block);
  else
    __driver_free(block.start);
}

void *malloc(size_t size) { return aligned_alloc(ALIGNMENT, size); }
void *memalign(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }

int posix_memalign(void **result, size_t alignment, size_t size) {
  if (alignment < sizeof(void *) || alignment & (alignment - 1))
    return EINVAL;
  void *memory = aligned_alloc(alignment, size);
  if (memory)
    *result = memory;
  return memory ? 0 : ENOMEM;
}

void *calloc(size_t count, size_t size) {
  void *memory = __builtin_mul_overflow(count, size, &size) ? NULL : malloc(size);
  return memory ? memset(memory, 0, size) : NULL;
}

void *realloc(void *old, size_t size) {
  if (!old)
    return malloc(size);
  size_t old_size = block_of(old)->start + block_of(old)->bytes - (char *)old;
  void *memory = size ? malloc(size) : NULL;
  if (memory)
    memcpy(memory, old, MIN(size, old_size));
  if (memory || !size)
    free(old);
  return memory;
}

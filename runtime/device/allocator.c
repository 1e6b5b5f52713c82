// OpenMP's memory allocators. Every memory space is the device's heap, which all threads can reach.
#include "../../stdlib/libc/libc.h"
#include <omp.h>

enum { HEAP_ALIGNMENT = 16 };

// The handle of an allocator that is not predefined is the address of one of these.
typedef struct {
  u64 alignment;
  u64 pool_size;
  u64 used;
  omp_uintptr_t fallback;
  omp_allocator_handle_t fallback_allocator;
} Allocator;

// Lies just before the memory that the program gets.
typedef struct {
  void *block;
  u64 size;
  omp_allocator_handle_t allocator;
} Header;

static Allocator *traits_of(omp_allocator_handle_t handle) {
  return handle > omp_thread_mem_alloc ? (Allocator *)handle : NULL;
}

omp_allocator_handle_t omp_init_allocator(omp_memspace_handle_t space, int count,
                                          const omp_alloctrait_t *traits) {
  Allocator wanted = {.alignment = 1, .pool_size = ~0ul, .fallback = omp_atv_default_mem_fb};
  for (const omp_alloctrait_t *trait = traits; count > 0; trait++, count--) {
    if (trait->value == omp_atv_default)
      continue;
    if (trait->key == omp_atk_alignment)
      wanted.alignment = trait->value;
    else if (trait->key == omp_atk_pool_size)
      wanted.pool_size = trait->value;
    else if (trait->key == omp_atk_fallback)
      wanted.fallback = trait->value;
    else if (trait->key == omp_atk_fb_data)
      wanted.fallback_allocator = trait->value;
  }
  Allocator *allocator = __builtin_popcountl(wanted.alignment) == 1 ? malloc(sizeof wanted) : NULL;
  if (allocator)
    *allocator = wanted;
  return (omp_allocator_handle_t)allocator;
}

void omp_destroy_allocator(omp_allocator_handle_t handle) { free(traits_of(handle)); }

omp_allocator_handle_t omp_get_default_allocator(void) { return omp_default_mem_alloc; }

// Adds `change` to what the allocator has handed out, and says whether its pool holds that much.
static int account(Allocator *allocator, u64 change) {
  return !allocator ||
         __atomic_add_fetch(&allocator->used, change, __ATOMIC_RELAXED) <= allocator->pool_size;
}

static void *take(u64 alignment, u64 size, omp_allocator_handle_t handle) {
  u64 slack = sizeof(Header) + alignment;
  void *block = account(traits_of(handle), size) && size < -slack ? malloc(size + slack) : NULL;
  if (!block) {
    account(traits_of(handle), -size);
    return NULL;
  }
  Header *memory = (Header *)(((u64)block + slack) & -alignment);
  memory[-1] = (Header){block, size, handle};
  return memory;
}

void *omp_aligned_alloc(size_t alignment, size_t size, omp_allocator_handle_t handle) {
  if (alignment < HEAP_ALIGNMENT)
    alignment = HEAP_ALIGNMENT;
  while (size) {
    Allocator *allocator = traits_of(handle);
    if (allocator && allocator->alignment > alignment)
      alignment = allocator->alignment;
    void *memory = take(alignment, size, handle);
    if (memory || !allocator || allocator->fallback == omp_atv_null_fb)
      return memory;
    if (allocator->fallback == omp_atv_abort_fb)
      __gpu_trap();
    int has_own = allocator->fallback == omp_atv_allocator_fb;
    handle = has_own ? allocator->fallback_allocator : omp_default_mem_alloc;
  }
  return NULL;
}

void *omp_alloc(size_t size, omp_allocator_handle_t handle) {
  return omp_aligned_alloc(1, size, handle);
}

void *omp_aligned_calloc(size_t alignment, size_t count, size_t size,
                         omp_allocator_handle_t handle) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes))
    return NULL;
  void *memory = omp_aligned_alloc(alignment, bytes, handle);
  return memory ? memset(memory, 0, bytes) : NULL;
}

void *omp_calloc(size_t count, size_t size, omp_allocator_handle_t handle) {
  return omp_aligned_calloc(1, count, size, handle);
}

void omp_free(void *memory, omp_allocator_handle_t handle) {
  if (!memory)
    return;
  Header header = ((Header *)memory)[-1];
  account(traits_of(header.allocator), -header.size);
  free(header.block);
}

void *omp_realloc(void *old, size_t size, omp_allocator_handle_t handle,
                  omp_allocator_handle_t old_handle) {
  Header header = old ? ((Header *)old)[-1] : (Header){0};
  void *memory = omp_alloc(size, handle == omp_null_allocator ? header.allocator : handle);
  if (memory && old)
    memcpy(memory, old, MIN(size, header.size));
  if (memory || !size)
    omp_free(old, old_handle);
  return memory;
}

// The storage of a variable under `allocate`, which cannot do without.
void *__ompcc_allocate_variable(size_t alignment, size_t size, omp_allocator_handle_t handle) {
  void *memory = omp_aligned_alloc(alignment, size, handle);
  if (size && !memory)
    __gpu_trap();
  return memory;
}

void __ompcc_free_variable(void *memory) { omp_free(memory, omp_null_allocator); }

// Memory that other threads can reach, which a thread's stack is not.
#include "runtime.h"

void *malloc(u64 size);
void free(void *memory);
int puts(const char *line);

enum { ALIGNMENT = 16, SHARED_STACK_SIZE = 2048 };

// Belongs to the serial code of a team that is a whole block.
static SHARED __attribute__((aligned(ALIGNMENT))) char shared_stack[SHARED_STACK_SIZE];

void *__kmpc_alloc_heap(u64 size) {
  void *memory = malloc(size ? size : 1);
  if (!memory) {
    puts("ompcc: the device heap has no room for a local variable or a reduction's private copy");
    __gpu_trap();
  }
  return memory;
}

#define OWNS_SHARED_STACK (!IS_LANE_TEAM && !IS_WARP_TEAM && THIS.level == 0)

// The caller frees in the reverse order.
void *__kmpc_alloc_shared(u64 size) {
  u32 top = THIS.shared_stack_top;
  if (!OWNS_SHARED_STACK || size >= SHARED_STACK_SIZE - top)
    return __kmpc_alloc_heap(size);
  THIS.shared_stack_top += (size + ALIGNMENT - 1) & -ALIGNMENT;
  return shared_stack + top;
}

void __kmpc_free_shared(void *memory, u64 size) {
  if (OWNS_SHARED_STACK && (u64)memory - (u64)shared_stack < SHARED_STACK_SIZE)
    THIS.shared_stack_top = (char *)memory - shared_stack;
  else
    free(memory);
}

// Which part is this team's, of static shared memory that has one for each team of the block.
u64 __kmpc_team_storage_index(void) { return THIS.team_in_block; }

// Every thread of the region calls this; the one that ran the `single` gives its value to the rest.
void __kmpc_copyprivate(void *variable, u64 size, int did_it) {
  static SHARED __attribute__((aligned(ALIGNMENT))) char piece[256];
  if (!IN_TEAM_REGION)
    return;
  for (u64 done = 0; done < size; done += sizeof piece) {
    u64 length = MIN(size - done, sizeof piece);
    if (did_it)
      __builtin_memcpy(piece, (char *)variable + done, length);
    __kmpc_barrier();
    if (!did_it)
      __builtin_memcpy((char *)variable + done, piece, length);
    __kmpc_barrier();
  }
}

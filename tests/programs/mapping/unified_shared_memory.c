// With unified shared memory, the device works on the host's own storage.
#include "check.h"

#pragma omp requires unified_shared_memory

#pragma omp begin declare target
static int calls;
static void count(void) { calls++; }
#pragma omp end declare target

struct Node {
  int value;
  struct Node *next;
};

int main(void) {
  struct Node last = {2, NULL}, *first = malloc(sizeof *first);
  *first = (struct Node){1, &last};
  int mapped = 0, copied = 0, on_device = 0;
  calls = 10;
#pragma omp target map(to : mapped, on_device) map(close, to : copied)
  {
    for (struct Node *node = first; node; node = node->next)
      mapped += node->value, copied++, count();
    on_device = !omp_is_initial_device();
  }
  CHECK(on_device && mapped == 3 && copied == 0 && calls == 12);
  CHECK(omp_target_is_accessible(first, sizeof *first, 0));

  int host = omp_get_initial_device(), *allocated = omp_target_alloc(sizeof(int), 0);
  omp_target_memcpy(allocated, &mapped, sizeof(int), 0, 0, 0, host);
  ++*allocated;
#pragma omp target data map(close, from : copied)
  omp_target_memcpy(omp_get_mapped_ptr(&copied, 0), allocated, sizeof(int), 0, 0, 0, 0);
  omp_target_free(allocated, 0);
  CHECK(copied == 4);
  puts("ok");
}

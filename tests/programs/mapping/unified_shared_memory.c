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
  puts("ok");
}

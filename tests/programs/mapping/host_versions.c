// OpenMP that the host compiler lacks works on the host, within regions and outside them.
// arch: sm_90
// flags: -Wall -Wextra -Wshadow -Werror
// env: OMP_TARGET_OFFLOAD=disabled
#include "check.h"
#include <string.h>

static int in_parallel(int x) { return 10 * x; }
static int when_dispatched(int x) { return 100 * x; }
#pragma omp declare variant(in_parallel) match(construct = {parallel})
#pragma omp declare variant(when_dispatched) match(construct = {dispatch})
static int scale(int x) { return x; }

#pragma omp begin declare variant match(device = {kind(gpu)})
static int place(void) { return 2; }
#pragma omp end declare variant
#pragma omp begin declare variant match(device = {kind(host)})
static int place(void) { return 1; }
#pragma omp end declare variant

static void regions_keep_their_data_sharing(register int n) {
  int private = 1, mapped = 1, by_default = 1, copy[2] = {1, 1}, conditions = 0, sum = 0;
#pragma omp target map(from : mapped) firstprivate(private)
  private = mapped = 2 + private;
#pragma omp target defaultmap(tofrom : scalar) defaultmap(firstprivate : aggregate)
  by_default = copy[0] = n;
  CHECK(private == 1 && mapped == 3 && by_default == n && copy[0] == 1);
#pragma omp target teams distribute parallel for if (conditions++) default(none) shared(n) \
    reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += omp_get_num_threads();
#pragma omp target teams num_teams(1) map(sum)
  sum += omp_is_initial_device();
#pragma omp target teams loop map(sum)
  for (int i = 0; i < n; i++)
#pragma omp atomic
    sum += omp_is_initial_device();
  CHECK(conditions == 1 && sum == 2 * n + 1);
}

static char global = 1;
#pragma omp allocate(global) align(4096)

static void variables_are_aligned(void) {
  char local = 2;
#pragma omp allocate(local) allocator(omp_default_mem_alloc) align(1024)
  volatile size_t global_address = (size_t)&global, local_address = (size_t)&local;
  CHECK(global_address % 4096 == 0 && local_address % 1024 == 0);
}

static void variants_are_chosen(int many) {
  int threads = 0, scaled = 0;
#pragma omp metadirective when(device = {kind(gpu)} : teams)                                       \
    when(user = {condition(many)} : parallel num_threads(3)) otherwise()
  {
    if (omp_get_thread_num())
      goto done;
    threads = omp_get_num_threads(), scaled = scale(1);
  done:;
  }
  CHECK(threads == (many ? 3 : 1) && scaled == (many ? 10 : 1) && place() == 1);
#pragma omp dispatch novariants(many)
  scaled = scale(scale(2));
  CHECK(scaled == (many ? 2 : 200));
}

static void loops_are_transformed(void) {
  char order[32] = "", *end = order;
#pragma omp tile sizes(2, 2)
  for (int i = 0; i <= 2; i++)
    for (char c = 'c'; c > 'a' - 1; c -= 1)
      *end++ = c + 3 * i;
#pragma omp reverse
  for (unsigned i = 1; i < 8; i += 3)
    *end++ = '0' + i;
#pragma omp interchange
  for (int i = 0; i < 2; i++)
#pragma omp unroll
    for (int j = 0; j < 2; j++)
      *end++ = 'w' + 2 * i + j;
  CHECK(!strcmp(order, "cbfeadihg741wyxz"));
}

static void imperfect_nests_and_scopes_privatise(void) {
  int rows[3] = {0}, cells = 0, j = -1, start[2] = {1, 2};
#pragma omp parallel num_threads(3) reduction(+ : cells)
  {
#pragma omp for collapse(2)
    for (int i = 0; i < 3; i++) {
      rows[i] = 1;
      for (j = 0; j < 4; j++)
        cells++;
    }
#pragma omp scope firstprivate(start)
    cells += start[0] += start[1];
  }
  CHECK(cells == 12 + 3 * 3 && rows[2] == 1 && j == -1 && start[0] == 1);
}

typedef struct {
  int count, sum;
} Tally;
#pragma omp declare reduction(+ : Tally : omp_out = (Tally){omp_out.count + omp_in.count, 0})

static void combiners_hold_compound_literals(void) {
#pragma omp declare reduction(sum : Tally) combiner(omp_out = (Tally){0, omp_out.sum + omp_in.sum})
  Tally counted = {0}, summed = {0};
#pragma omp target parallel for reduction(+ : counted) reduction(sum : summed)
  for (int i = 0; i < 5; i++)
    counted.count++, summed.sum += i;
  CHECK(counted.count == 5 && summed.sum == 10);
}

static void newer_dependences_order_tasks(void) {
  int x = 0, last = 0, steps = 0;
#pragma omp parallel num_threads(3)
  {
#pragma omp single
    {
#pragma omp task depend(inoutset : x)
      x = 1;
#pragma omp task depend(inout : omp_all_memory)
      x *= 5;
#pragma omp task depend(in : x)
      x += 1;
    }
#pragma omp for ordered(1)
    for (int i = 1; i < 9; i++) {
#pragma omp ordered doacross(sink : i - 1)
      last = last == i - 1 ? i : -1;
#pragma omp ordered doacross(source :)
    }
  }
#pragma omp assume holds(x > 0)
#pragma omp simd linear(steps : step(2))
  for (int i = 0; i < 4; i++)
    steps += 2;
  CHECK(x == 6 && last == 8 && steps == 8);
}

int main(void) {
  CHECK(omp_get_num_devices() == 0);
  regions_keep_their_data_sharing(7);
  variables_are_aligned();
  variants_are_chosen(0);
  variants_are_chosen(1);
  loops_are_transformed();
  imperfect_nests_and_scopes_privatise();
  combiners_hold_compound_literals();
  newer_dependences_order_tasks();
  puts("ok");
}

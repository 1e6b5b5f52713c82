// Constructs from many host threads and tasks, on several devices.
// env: OMPCC_SIM_DEVICES=3
#include "check.h"

enum { THREADS = 8, ROUNDS = 12, COUNT = 64 };

static void threads_share_an_input(void) {
  int input[COUNT], wrong = 0;
  for (int i = 0; i < COUNT; i++)
    input[i] = i;
#pragma omp parallel num_threads(THREADS) default(none) shared(input) reduction(+ : wrong)
  for (int round = 0; round < ROUNDS; round++) {
    int sum = round, device = (omp_get_thread_num() + round) % omp_get_num_devices();
#pragma omp target teams distribute parallel for device(device) map(to : input) reduction(+ : sum) \
    num_teams(2) thread_limit(32)
    for (int i = 0; i < COUNT; i++)
      sum += input[i];
    wrong += sum != round + COUNT * (COUNT - 1) / 2;
  }
  CHECK(!wrong && !is_present(input));
}

static void deferred_regions_keep_order_and_values(void) {
  int a[4] = {0}, host_saw = 0;
#pragma omp target enter data map(to : a) nowait depend(out : a)
  for (int i = 0; i < 4; i++) {
    struct { int value[8]; } private = {{i + 1}};
#pragma omp target firstprivate(private) nowait depend(inout : a)
    a[i] = private.value[0] + (i ? a[i - 1] : 0);
  }
#pragma omp target update from(a) nowait depend(inout : a)
#pragma omp task shared(a, host_saw) depend(in : a)
  host_saw = a[3];
#pragma omp target exit data map(release : a) depend(out : a)
  CHECK(host_saw == 10 && !is_present(a));
}

static void regions_join_a_task_reduction(void) {
  int sum = 0;
#pragma omp taskgroup task_reduction(+ : sum)
  for (int i = 1; i <= 4; i++) {
#pragma omp target in_reduction(+ : sum) if (i != 2) nowait
    sum += i;
#pragma omp task in_reduction(+ : sum)
    sum += 100;
  }
  CHECK(sum == 410);
}

int main(void) {
  threads_share_an_input();
#pragma omp parallel num_threads(4)
#pragma omp single
  {
    deferred_regions_keep_order_and_values();
    regions_join_a_task_reduction();
  }
  deferred_regions_keep_order_and_values();
  puts("ok");
}

// Who sees which copy of a variable: by clause, by default, and in tasks.
#include "check.h"

int global = 5;

static void copies(int n) {
  int array[n], seen[8], counter = 0, temporary, j;
  for (int i = 0; i < n; i++)
    array[i] = i;
#pragma omp target parallel num_threads(8) firstprivate(array, global)
  {
    array[2] += omp_get_thread_num();
    global++;
    seen[omp_get_thread_num()] = array[2] + global;
  }
  EXPECT(seen[7] + array[2] + global, 15 + 2 + 5);

  // All teams share the region's one copy of `counter`.
#pragma omp target teams distribute num_teams(8) firstprivate(target : counter)
  for (int i = 0; i < 8; i++)
#pragma omp atomic capture
    seen[i] = ++counter;
  int sum = 0;
  for (int i = 0; i < 8; i++)
    sum += seen[i];
  EXPECT(sum, 36);

#pragma omp target teams distribute parallel for private(temporary, j)
  for (int i = 0; i < 8; i++) {
    for (j = temporary = 0; j <= i; j++)
      temporary += j;
    seen[i] = temporary;
  }
  EXPECT(seen[7], 28);

#pragma omp target teams num_teams(8) default(firstprivate) shared(seen)
  seen[omp_get_team_num()] = ++n;
  EXPECT(seen[0] + seen[7], 10);
}

static int fibonacci(int n) {
  if (n < 2)
    return n;
  int a, b;
#pragma omp task shared(a)
  a = fibonacci(--n);
#pragma omp task shared(b)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

static void tasks(void) {
  int shared = 0, kept = 0, sum = 0, last = 0;
#pragma omp target parallel num_threads(4) map(shared, kept, sum, last)
#pragma omp single
  {
    int own = 1;
#pragma omp task depend(out : shared)
    own++, shared = fibonacci(6);
#pragma omp taskgroup task_reduction(+ : sum)
#pragma omp task in_reduction(+ : sum)
    sum += 100;
#pragma omp taskloop grainsize(3) reduction(+ : sum) lastprivate(last)
    for (int i = 0; i < 10; i++)
      sum += last = i;
    kept = own;
  }
  EXPECT(shared, 8);
  EXPECT(kept, 1);
  EXPECT(sum + last, 154);
}

// gcc 12's library lacks it, and the host's version of the region must link.
#pragma weak omp_in_explicit_task
static int task_state(void) { return 2 * omp_in_explicit_task() + omp_in_final(); }

static void task_queries(int yes) {
  int states[6];
#pragma omp target map(from : states)
  {
    states[0] = task_state();
#pragma omp task final(!yes)
    {
      states[1] = task_state();
#pragma omp task final(yes)
      {
#pragma omp task
        states[2] = task_state();
#pragma omp parallel num_threads(2)
#pragma omp masked
        states[3] = task_state();
      }
      states[4] = task_state();
    }
    states[5] = task_state();
  }
  for (int i = 0; i < 6; i++)
    EXPECT(states[i], "023020"[i] - '0');
}

static void host_clauses(void) {
  struct { int wanted, chunk; } settings = {0, 2}, *host = &settings;
  int owner[8];
#pragma omp target parallel for if (parallel : host->wanted) num_threads(4)
  for (int i = 0; i < 8; i++)
    owner[i] = omp_get_num_threads();
  EXPECT(owner[7], 1);
#pragma omp target parallel for if (host->chunk) num_threads(2) schedule(static, host->chunk)
  for (int i = 0; i < 8; i++)
    owner[i] = omp_get_thread_num();
  EXPECT(owner[2] + 10 * owner[4], 1);
}

int main(void) {
  copies(4);
  tasks();
  task_queries(1);
  host_clauses();
  return finish();
}

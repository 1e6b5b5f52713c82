// A thread shows the others an object that has no name in its region.
#include <omp.h>
#include <stdio.h>

enum { THREADS = 40 };
typedef struct { int value, more[3]; } Record;

static int from_neighbour(const int **places, const int *own) {
  places[omp_get_thread_num()] = own;
#pragma omp barrier
  int value = *places[(omp_get_thread_num() + 1) % omp_get_num_threads()];
#pragma omp barrier
  return value;
}

static int through_argument(const int **places, Record copy) {
  return from_neighbour(places, &copy.value);
}

int main(void) {
  const int *places[THREADS];
  int literals = 0, arguments = 0;
#pragma omp target parallel num_threads(THREADS) reduction(+ : literals, arguments) map(alloc : places)
  {
    Record record = {omp_get_thread_num()};
    literals += from_neighbour(places, &(int){record.value});
    arguments += through_argument(places, record);
  }
  int wanted = THREADS * (THREADS - 1) / 2;
  puts(literals == wanted && arguments == wanted ? "ok" : "wrong");
}

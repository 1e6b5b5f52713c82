// Runs the scenario that its argument names. The tests look at how each one ends.
#include <malloc.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static long sum_of(const int *values, long count) {
  long sum = 0;
#pragma omp target teams distribute parallel for map(to : values[0 : count]) reduction(+ : sum)
  for (long i = 0; i < count; i++)
    sum += values[i];
  return sum;
}

static int repeats(long count) {
  int values[100] = {1, 2, 3};
  long total = 0;
#pragma omp target data map(to : values)
  for (long i = 0; i < count; i++)
    total += sum_of(values, 100);
  return total == 6 * count;
}

static int maps(long bytes) {
  long count = bytes / sizeof(int), wrong = 0;
  int *values = malloc(bytes);
  for (long i = 0; i < count; i++)
    values[i] = i;
#pragma omp target map(values[0 : count])
  values[0] = -values[count - 1];
  for (long i = 1; i < count; i++)
    wrong += values[i] != i;
  return !wrong && values[0] == 1 - count;
}

static int round_trips(void) {
  int value = 5;
#pragma omp target enter data map(to : value)
  value = 0;
#pragma omp target exit data map(from : value)
  return value == 5;
}

static size_t bytes_in_use_after(long launches) {
  int data[4] = {0}, private[4] = {1};
  for (long i = 0; i < launches; i++) {
#pragma omp target firstprivate(private)
    data[0] += private[0];
  }
  return data[0] == launches ? mallinfo2().uordblks : ~0ul;
}

static int leaks_nothing(long launches) {
  size_t before = bytes_in_use_after(100);
  return bytes_in_use_after(launches) < before + 65536;
}

// Only the pages at the section's ends are ever touched.
static int goes_beyond_4_gib(void) {
  size_t size = (5ul << 30) + 3, last = size - 1;
  char *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
  bytes[0] = 20, bytes[last - 1] = 22;
#pragma omp target data map(alloc : bytes[0 : size])
  {
#pragma omp target update to(bytes[0], bytes[last - 1])
#pragma omp target
    bytes[last] = bytes[0] + bytes[last - 1];
#pragma omp target update from(bytes[last : 1])
  }
  return bytes[last] == 42;
}

static int has_teams(long expected) {
  int teams = 0;
#pragma omp target teams map(teams)
  if (omp_get_team_num() == 0)
    teams = omp_get_num_teams();
  return teams == expected;
}

static int misuses(const char *how, int number) {
  int a[8] = {0}, *null = NULL;
#pragma omp target data map(a[0 : 4])
  {
#pragma omp target enter data map(to : a[2 : 4]) if (!strcmp(how, "extends"))
#pragma omp target update to(present : a[6]) if (!strcmp(how, "absent"))
#pragma omp target enter data map(to : a[0 : number]) if (!strcmp(how, "length"))
#pragma omp target enter data map(to : null[0 : 1]) if (!strcmp(how, "null"))
#pragma omp target update to(a) device(number) if (!strcmp(how, "device"))
  }
  return 0;
}

int main(int argc, char **argv) {
  const char *name = argv[1];
  long number = argc > 2 ? atol(argv[2]) : 0;
  int is_right = !strcmp(name, "repeats") ? repeats(number)
                 : !strcmp(name, "maps")  ? maps(number)
                 : !strcmp(name, "trip")  ? round_trips()
                 : !strcmp(name, "leaks") ? leaks_nothing(number)
                 : !strcmp(name, "huge")  ? goes_beyond_4_gib()
                 : !strcmp(name, "teams") ? has_teams(number)
                                          : misuses(name, number);
  puts(is_right ? "ok" : "wrong");
  return !is_right;
}

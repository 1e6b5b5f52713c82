// When items are created, copied and removed, and how pointers find them.
// unchecked: it reads stale copies on purpose
#include "check.h"

static void copies_happen_at_the_first_and_last_reference(void) {
  int a[4] = {1, 2, 3, 4};
#pragma omp target enter data map(to : a)
  a[0] = 10;
#pragma omp target enter data map(to : a)
#pragma omp target
  a[1] = a[0];
#pragma omp target exit data map(from : a)
  CHECK(a[1] == 2 && is_present(a));
#pragma omp target exit data map(from : a)
  CHECK(a[0] == 1 && a[1] == 1 && !is_present(a));
}

static void always_and_delete(void) {
  int x = 1, *p = &x;
#pragma omp target enter data map(alloc : x)
#pragma omp target enter data map(alloc : x)
#pragma omp target map(always, present, tofrom : x)
  x += 1;
  CHECK(x == 2);
#pragma omp target exit data map(delete : p[ : 0])
  CHECK(!is_present(&x));
#pragma omp target exit data map(release : x)
#pragma omp target update from(x)
  CHECK(x == 2);
}

static void aliases_count_once_and_all_copy(void) {
  int a[6] = {0, 1, 2, 3, 4, 5}, *in = a, *out = a, *shifted = a + 2;
#pragma omp target map(alloc : a) map(from : out[0 : 6]) map(to : in[0 : 6])
  out[0] = in[5];
  CHECK(a[0] == 5 && !is_present(a));
#pragma omp target map(to : in[0 : 4]) map(tofrom : shifted[0 : 4])
  shifted[3] = in[1] + in[3];
  CHECK(a[5] == 4 && !is_present(a + 5));
}

static void pointers_find_sections_that_start_late(void) {
  int a[20] = {0}, *p = a, *end = a + 15, *unmapped = a + 19, *seen;
#pragma omp target data map(p[10 : 5])
#pragma omp target map(from : seen)
  p[10] = 7, end[-1] = 8, seen = unmapped;
  CHECK(a[10] == 7 && a[14] == 8 && seen == unmapped);
#pragma omp target data map(a[2 : 3])
#pragma omp target
  a[3] = 9;
  CHECK(a[3] == 9);
}

static void a_data_region_evaluates_its_clauses_once(void) {
  int a[4] = {0}, b[4] = {0}, *p = a, n = 4, conditions = 0, devices = 0;
#pragma omp target data map(p[0 : n]) if (++conditions) device(devices++)
  {
#pragma omp target
    p[3] = 1;
    p = b, n = 0;
  }
  CHECK(a[3] == 1 && conditions == 1 && devices == 1 && !is_present(a));
}

static void an_empty_section_releases_nothing_that_it_did_not_hold(void) {
  int x = 0, *p = &x;
#pragma omp target data map(p[0 : 0])
  {
#pragma omp target enter data map(to : x)
  }
  CHECK(is_present(&x));
#pragma omp target exit data map(release : x)
}

static void sections_of_several_dimensions(int n) {
  int grid[n][6];
  for (int i = 0; i < n * 6; i++)
    grid[i / 6][i % 6] = 0;
#pragma omp target data map(to : grid[1 : ][ : ])
  {
#pragma omp target
    for (int i = 6; i < n * 6; i++)
      grid[i / 6][i % 6] = i;
#pragma omp target update from(grid[1 : 2 : 2][1 : : 3], grid[2][0 : 2])
  }
  for (int i = 0; i < n * 6; i++) {
    int is_copied = i == 7 || i == 10 || i == 19 || i == 22 || i == 12 || i == 13;
    CHECK(grid[i / 6][i % 6] == (is_copied ? i : 0));
  }
}

static void a_reduced_variable_may_be_present_or_pointed_to(void) {
  long sum = 1, *p = &sum, *seen, *address;
#pragma omp target data map(sum)
  {
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < 10; i++)
      sum += i;
    CHECK(sum == 1);
  }
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 10; i++)
    sum += i;
  CHECK(sum == 91);
#pragma omp target map(sum) map(from : seen, address)
  seen = p, address = &sum;
  CHECK(seen == address && seen != p);
}

int main(void) {
  copies_happen_at_the_first_and_last_reference();
  always_and_delete();
  aliases_count_once_and_all_copy();
  pointers_find_sections_that_start_late();
  a_data_region_evaluates_its_clauses_once();
  an_empty_section_releases_nothing_that_it_did_not_hold();
  sections_of_several_dimensions(4);
  a_reduced_variable_may_be_present_or_pointed_to();
  puts("ok");
}

// Members, attached pointers, iterators and mappers.
#include "check.h"

typedef struct {
  char tag;
  int length;
  double *values;
  int spare;
} Vector;

typedef struct {
  Vector *vector;
} Holder;

typedef struct {
  int length, *items, untouched;
} List;
#pragma omp declare mapper(List list) map(list.length, list.items[0 : list.length])
static int capacity = 2;
#pragma omp declare mapper(read_only : List list) map(to : list, list.items[0 : capacity])

typedef struct {
  int id;
  List lists[2];
} Shelf;

static void members_mapped_together_have_one_count(void) {
  Vector v = {'a', 1, NULL, 2};
#pragma omp target enter data map(to : v.tag, v.spare)
#pragma omp target
  v.spare += v.tag;
  CHECK(!is_present(&v.length));
#pragma omp target enter data map(to : v.tag)
#pragma omp target exit data map(from : v.spare)
  CHECK(v.spare == 2 && is_present(&v.spare));
#pragma omp target exit data map(from : v.spare)
  CHECK(v.spare == 'a' + 2 && !is_present(&v.spare) && !is_present(&v.tag));
#pragma omp target enter data map(alloc : v.tag, v.spare)
#pragma omp target enter data map(alloc : v.tag, v.spare)
#pragma omp target exit data map(release : v.tag) map(delete : v.spare)
  CHECK(!is_present(&v.tag) && !is_present(&v.spare));
}

static void other_structures_and_pointees_have_their_own_counts(void) {
  double values[2] = {0};
  Vector v[2] = {{'a', 1, values, 0}, {'b', 2, NULL, 0}};
#pragma omp target enter data map(to : v[0].length, v[0].values[0 : 2], v[1].length, v[1].tag)
#pragma omp target exit data map(release : v[1].tag)
  CHECK(!is_present(&v[1].length) && is_present(&v[0].length));
#pragma omp target exit data map(release : v[0].values[0 : 2])
  CHECK(!is_present(values) && is_present(&v[0].length));
#pragma omp target exit data map(release : v[0].length)
  CHECK(!is_present(&v[0].length) && !is_present(&v[0].values));
}

static void a_member_pointer_needs_no_clause_of_its_own(void) {
  double values[3] = {1, 2, 3};
  Vector v = {'a', 3, values, 0};
  Holder holder = {&v}, *h = &holder;
#pragma omp target map(to : v.length) map(v.values[0 : 3])
  v.values[0] = v.length;
#pragma omp target map(h->vector->values[1 : 2])
  h->vector->values[1] = 20;
#pragma omp target data map(to : h->vector[0 : 1]) map(h->vector->values[0 : 3]) map(to : h[0 : 1])
#pragma omp target
  h->vector->values[2] = 30;
  CHECK(values[0] == 3 && values[1] == 20 && values[2] == 30);
  CHECK(v.values == values && holder.vector == &v && !is_present(&v.values));
}

static void copies_leave_attached_pointers_alone(void) {
  double values[2] = {0};
  Vector v = {'a', 0, values, 0};
#pragma omp target enter data map(to : v)
#pragma omp target enter data map(to : v.values[0 : 2])
  v.length = 5;
#pragma omp target update to(v)
#pragma omp target
  v.values[1] = v.spare = v.length;
#pragma omp target update from(v)
  CHECK(v.values == values && v.spare == 5 && values[1] == 0);
#pragma omp target exit data map(from : v.values[0 : 2])
  CHECK(values[1] == 5 && is_present(&v));
#pragma omp target exit data map(from : v)
  CHECK(v.values == values);
}

static void a_pointer_is_plain_data_once_its_pointee_is_gone(void) {
  double values[2] = {0}, *seen;
  Vector v = {'a', 0, values, 0};
#pragma omp target data map(to : v)
  {
#pragma omp target data map(v.values[0 : 2])
    v.length = 2;
#pragma omp target update from(v)
    CHECK(v.values == values);
    v.values = NULL;
#pragma omp target update to(v)
#pragma omp target map(from : seen)
    seen = v.values;
  }
  CHECK(seen == NULL);
}

static void an_element_pointer_needs_no_clause_of_its_own(void) {
  int first[2] = {0}, second[2] = {0}, **rows = (int *[]){first, second};
#pragma omp target map((*rows)[0 : 2], rows[1][1 : 1])
  (*rows)[0] = 1, rows[1][1] = 2;
  CHECK(first[0] == 1 && second[1] == 2 && rows[0] == first && !is_present(rows));
}

static void iterators_map_ragged_rows(void) {
  int *rows[4];
  for (int i = 0; i < 4; i++)
    rows[i] = calloc(i + 1, sizeof **rows);
#pragma omp target map(to : rows) map(iterator(long i = 3 : -1 : -1), tofrom : rows[i][0 : i + 1])
  for (int i = 0; i < 4; i++)
    rows[i][i] = i + 1;
  for (int i = 0; i < 4; i++) {
    CHECK(rows[i][i] == i + 1 && !is_present(rows[i]));
    free(rows[i]);
  }
}

static void mappers_reach_every_element(void) {
  int first[1] = {1}, second[2] = {2, 3};
  Shelf shelf = {7, {{1, first, 0}, {2, second, 0}}};
  List *lists = shelf.lists, alone = lists[1];
#pragma omp target
  shelf.lists[1].items[1] += shelf.lists[0].items[0] + shelf.id;
  CHECK(second[1] == 11 && lists[1].items == second);
  int capacity = 0;
#pragma omp target map(mapper(read_only), tofrom : alone) map(capacity)
  capacity = alone.items[0] = alone.items[1];
  CHECK(second[0] == 2 && capacity == 11);
#pragma omp target data map(to : lists[0 : 2])
  {
    first[0] = 4;
#pragma omp target update to(lists[0 : 1])
#pragma omp target
    lists[1].items[0] = lists[0].items[0];
#pragma omp target update from(lists[1])
  }
  CHECK(second[0] == 4 && !is_present(first) && !is_present(lists));
}

int main(void) {
  members_mapped_together_have_one_count();
  other_structures_and_pointees_have_their_own_counts();
  a_member_pointer_needs_no_clause_of_its_own();
  copies_leave_attached_pointers_alone();
  a_pointer_is_plain_data_once_its_pointee_is_gone();
  an_element_pointer_needs_no_clause_of_its_own();
  iterators_map_ragged_rows();
  mappers_reach_every_element();
  puts("ok");
}

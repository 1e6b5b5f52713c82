// The device memory routines, device addresses in host code, and declare target variables.
// env: OMPCC_SIM_DEVICES=2
#include "check.h"

#pragma omp requires unified_address

int linked[4] = {1, 2, 3, 4};
#pragma omp declare target link(linked)
#pragma omp begin declare target
static int *attached, per_device = 5;
static int read_globals(void) { return linked[2] + attached[1]; }
#pragma omp end declare target

static int twice(int x) { return omp_is_initial_device() ? -1 : 2 * x; }
#pragma omp declare target enter(twice) indirect

static void copies_between_all_places(void) {
  int host = omp_get_initial_device(), in[4] = {1, 2, 3, 4}, out[4] = {0};
  CHECK(omp_get_num_devices() == 2 && host == 2 && omp_get_device_num() == host);
  int *first = omp_target_alloc(2 * sizeof in, 0), *second = omp_target_alloc(sizeof in, 1);
  CHECK(!omp_target_memcpy(first, in, sizeof in, 0, 0, 0, omp_initial_device));
  CHECK(!omp_target_memcpy(first, first, sizeof in, sizeof in, 0, 0, 0));
  CHECK(!omp_target_memcpy(second, first, sizeof in, 0, sizeof in, 1, 0));
#pragma omp target device(1) is_device_ptr(second)
  second[0] = 10 * omp_get_device_num();
  omp_target_memset(second + 3, 0, sizeof *second, 1);
  omp_depend_t done;
#pragma omp depobj(done) depend(out : out)
  CHECK(!omp_target_memcpy_async(out, second, sizeof out, 0, 0, host, 1, 1, &done));
#pragma omp taskwait depend(in : out)
  CHECK(out[0] == 10 && out[1] == 2 && out[2] == 3 && out[3] == 0);
  omp_target_free(first, 0), omp_target_free(second, 1);
  CHECK(!omp_target_alloc(1ul << 40, 0) && !omp_target_alloc(-1, 0) && !omp_target_alloc(0, 0));
}

static void kernels_reach_what_is_allocated_for_the_host(void) {
  int *value = omp_target_alloc(sizeof *value, omp_initial_device);
  *value = 1;
#pragma omp target
  ++*value;
  CHECK(*value == 2);
  omp_target_free(value, omp_initial_device);
}

static void rectangles_and_associations(void) {
  int big[3][4] = {{0, 1, 2, 3}, {4, 5, 6, 7}, {8, 9, 10, 11}}, small[2][2] = {0};
  size_t volume[] = {2, 2}, corner[] = {1, 2}, origin[] = {0, 0}, extents[] = {3, 4};
  void *memory = omp_target_alloc(sizeof small, 0);
  CHECK(!omp_target_memcpy_rect(memory, big, sizeof(int), 2, volume, origin, corner, volume, extents,
                                0, omp_get_initial_device()));
  CHECK(!omp_target_associate_ptr(small, memory, sizeof small, 0, 0));
  CHECK(omp_target_associate_ptr(small, memory, sizeof(int), sizeof(int), 0));
  CHECK(omp_get_mapped_ptr(small[1], 0) == (int *)memory + 2 && !omp_get_mapped_ptr(small, 1));
#pragma omp target exit data map(delete : small)
#pragma omp target update from(small)
  CHECK(small[0][0] == 6 && small[0][1] == 7 && small[1][0] == 10 && small[1][1] == 11);
  CHECK(!omp_target_disassociate_ptr(small, 0) && omp_target_disassociate_ptr(small, 0));
  omp_target_free(memory, 0);
}

static void device_addresses_in_host_code(void) {
  int a[4] = {0}, x = 0, *p = a, *q = a;
  struct { int x; } other = {3};
#pragma omp target data map(a, x) use_device_ptr(p) use_device_addr(x, a, q[0 : 4])
  {
    CHECK(p == a && q == a && sizeof a == 4 * sizeof(int) && !is_present(&x) && other.x == 3);
    for (int x = 0; x < 2; x++) {
#pragma omp target is_device_ptr(p)
      p[x] = x + 1;
    }
#pragma omp target has_device_addr(x, a)
    x = a[0] + a[1];
  }
  CHECK(x == 3 && p == a && q == a);
#pragma omp target data map(a) use_device_ptr(p) if (0)
  CHECK(p == a);
}

static void declare_target_variables(void) {
  int values[2] = {0, 20}, result, (*function)(int) = twice;
  CHECK(is_present(&per_device) && !is_present(linked));
  linked[2] = 300, attached = values;
#pragma omp target map(to : linked, attached[0 : 2]) map(from : result)
  result = read_globals() + function(per_device++);
  CHECK(result == 330 && attached == values && !is_present(linked));
#pragma omp target update from(per_device) device(1)
  CHECK(per_device == 5);
#pragma omp target if (0)
  per_device = 1;
  CHECK(per_device == 1);
}

int main(void) {
  copies_between_all_places();
  kernels_reach_what_is_allocated_for_the_host();
  rectangles_and_associations();
  device_addresses_in_host_code();
  declare_target_variables();
  puts("ok");
}

// Forms that gcc rejects or miscompiles, although it has to compile the host version of each region.
// also: host
#include "check.h"

enum { DEPTH = 2 };

static void loop_shapes(int size) {
  int total = 0, tiled[5][7] = {0};
#pragma omp target teams distribute parallel for reduction(+ : total)
  {
    for (int i = 0; i < 10; i++)
      total += i;
  }
#pragma omp target teams distribute parallel for collapse(2) reduction(+ : total)
  for (int i = 0; i < 8; i += 2)
    for (long j = i; j < 8; j += 3)
      total += 100;
#pragma omp target parallel for collapse(DEPTH) reduction(+ : total)
  for (int i = 0; i < 3; i++) {
    int weight = 1000 * i;
    for (int j = 0; j < 2; j++)
      total += weight;
  }
  EXPECT(total, 6845);
#pragma omp target
  {
    int order = 0;
#pragma omp tile sizes(size, 2 * size)
    for (int i = 0; i < 5; i++)
      for (int j = 0; j < 7; j++)
        tiled[i][j] = order++;
  }
  EXPECT(tiled[1][0], 4);
  EXPECT(tiled[4][6], 34);
}

static void bindings(void) {
  int rows[4], total = 0;
#pragma omp target teams loop
  for (int i = 0; i < 4; i++) {
    int row = 0;
#pragma omp loop bind(parallel) reduction(+ : row)
    for (int j = 0; j < 40; j++)
      row += i;
    rows[i] = row;
  }
  EXPECT(rows[3], 120);
#pragma omp target teams loop bind(parallel) reduction(+ : total)
  for (int i = 0; i < 10; i++)
    total += i;
#pragma omp target loop reduction(+ : total)
  for (int i = 0; i < 10; i++)
    total += 100;
#pragma omp target teams loop num_teams(1) map(total)
  for (int i = 0; i < 10; i++) {
#pragma omp critical
    total += 1000;
  }
  EXPECT(total, 11045);
}

static void computed_bounds(const int *size) {
  int bins[8] = {0};
#pragma omp target teams distribute parallel for default(none) reduction(+ : bins[size[0] - 2 : *size % 8 + 1])
  for (int i = 0; i < 40; i++)
    bins[1 + i % 4]++;
  EXPECT(bins[0] + bins[1] + bins[4], 20);
}

static void late_sections(int first) {
  int bins[8] = {0}, *pointer = bins;
#pragma omp target teams distribute parallel for simd simdlen(4) reduction(+ : pointer[first : 2])
  for (int i = 0; i < 40; i++)
    pointer[first + i % 2]++;
#pragma omp target teams loop reduction(+ : bins[4])
  for (int i = 0; i < 4; i++)
#pragma omp loop reduction(+ : bins[4])
    for (int j = 0; j < 5; j++)
      bins[4]++;
#pragma omp target parallel num_threads(3) map(bins)
#pragma omp loop reduction(+ : bins[5 : 1])
  for (int i = 0; i < 20; i++)
    bins[5]++;
#pragma omp target simd reduction(+ : bins[6 : 2])
  for (int i = 0; i < 40; i++)
    bins[6 + i % 2]++;
  for (int i = 0; i < 8; i++)
    EXPECT(bins[i], i < first ? 0 : 20);
}

static void late_section_of_combined_teams(void) {
  int bins[7] = {0}, i, j;
#pragma omp target map(bins)
#pragma omp teams distribute parallel for num_threads(3) reduction(+ : bins[5 : 1])
  for (int k = 0; k < 3; k++)
#pragma omp loop bind(thread) collapse(2)
    for (i = 0; i < 4; i++)
      for (j = 0; j < 5; j++)
        bins[5]++;
  EXPECT(bins[5], 60);
}

static void late_sections_of_bare_loops(void) {
  int bins[7] = {0};
#pragma omp target parallel num_threads(3) map(bins)
#pragma omp loop bind(parallel) reduction(+ : bins[1 : 1])
  for (int i = 0; i < 20; i++)
    bins[1]++;
#pragma omp target teams num_teams(3) map(bins)
  {
#pragma omp loop reduction(+ : bins[2 : 1])
    for (int i = 0; i < 20; i++)
      bins[2]++;
  }
#pragma omp target teams num_teams(3) map(bins)
#pragma omp loop bind(teams) order(concurrent) reduction(+ : bins[3 : 2])
  for (int i = 0; i < 4; i++)
#pragma omp loop bind(parallel) reduction(+ : bins[3 : 2])
    for (int j = 0; j < 10; j++)
      bins[3 + j % 2]++;
#pragma omp target map(bins)
  {
#pragma omp loop bind(thread) reduction(+ : bins[5])
    for (int i = 0; i < 20; i++)
      bins[5]++;
#pragma omp loop bind(parallel) reduction(+ : bins[6 : 1])
    for (int i = 0; i < 20; i++)
      bins[6]++;
  }
  for (int i = 0; i < 7; i++)
    EXPECT(bins[i], i ? 20 : 0);

  int i, j;
#pragma omp target parallel loop bind(thread) num_threads(3) collapse(2) reduction(+ : bins[1 : 1])
  for (i = 0; i < 4; i++)
    for (j = 0; j < 5; j++)
      bins[1]++;
#pragma omp target map(bins)
#pragma omp teams loop bind(thread) num_teams(2) reduction(+ : bins[2 : 1])
  for (i = 0; i < 20; i++)
    bins[2]++;
  EXPECT(100 * bins[1] + bins[2], 8060);

#pragma omp target teams num_teams(2) reduction(+ : bins[3 : 1])
  for (int k = 0; k < 20; k++)
    bins[3]++;
#pragma omp target map(bins)
#pragma omp teams num_teams(2) reduction(+ : bins[4])
  for (int k = 0; k < 20; k++)
    bins[4]++;
  EXPECT(100 * bins[3] + bins[4], 6060);

#pragma omp target map(bins)
#pragma omp parallel for num_threads(3) reduction(+ : bins[5 : 1])
  for (int k = 0; k < 3; k++)
#pragma omp loop bind(thread) collapse(2)
    for (i = 0; i < 4; i++)
      for (j = 0; j < 5; j++)
        bins[5]++;
  EXPECT(bins[5], 80);
}

static void combined_with_target(void) {
  int last = 0;
#pragma omp target parallel sections lastprivate(last)
  {
    last = 1;
#pragma omp section
    last = 2;
  }
  EXPECT(last, 2);
}

static _Atomic int resident;
#pragma omp declare target enter(resident)

static void atomic_variables(void) {
  _Atomic int mapped = 1, copied = 5, array[2] = {0};
#pragma omp target map(mapped) firstprivate(copied)
  {
    copied++;
#pragma omp parallel for shared(mapped)
    for (int i = 0; i < 10; i++)
      mapped += copied, array[i % 2]++, resident++;
  }
#pragma omp target update from(resident)
  EXPECT(mapped, 61);
  EXPECT(copied + array[1] + resident, 20);
}

static int teams_if(int condition) {
  int teams[2];
#pragma omp target map(from : teams[0])
#pragma omp teams distribute parallel for if (condition) num_teams(3)
  for (int i = 0; i < 1; i++)
    teams[0] = omp_get_num_teams();
#pragma omp target teams if (teams : condition) num_teams(2) map(from : teams[1])
  if (omp_get_team_num() == 0)
    teams[1] = omp_get_num_teams();
  return 10 * teams[0] + teams[1];
}

#pragma omp begin declare variant match(device = {arch(nvptx64, amdgcn)}, implementation = {extension(match_any)})
static int is_on_gpu(void) { return 1; }
#pragma omp end declare variant
static int is_on_gpu(void) { return 0; }

int main(void) {
  loop_shapes(2);
  bindings();
  late_sections(2);
  late_section_of_combined_teams();
  late_sections_of_bare_loops();
  combined_with_target();
  computed_bounds(&(int){3});
  atomic_variables();
  EXPECT(teams_if(0), 11);
  EXPECT(teams_if(1), 32);
  int agrees;
#pragma omp target map(from : agrees)
  agrees = is_on_gpu() != omp_is_initial_device();
  EXPECT(agrees, 1);
  return finish();
}

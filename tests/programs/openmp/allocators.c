// Allocators with traits, aligned variables, and storage that a team shares.
#include "check.h"

static int per_team[4];
#pragma omp groupprivate(per_team)

static void routines(void) {
  int results[5];
#pragma omp target map(from : results)
  {
    omp_alloctrait_t traits[] = {
        {omp_atk_alignment, 256}, {omp_atk_pool_size, 100}, {omp_atk_fallback, omp_atv_null_fb}};
    omp_allocator_handle_t pool = omp_init_allocator(omp_default_mem_space, 3, traits);
    int *zeros = omp_calloc(20, sizeof *zeros, pool);
    results[0] = (long)zeros % 256 + zeros[19];
    results[1] = omp_alloc(40, pool) != NULL;
    zeros[3] = 7;
    int *moved = omp_realloc(zeros, 400, omp_default_mem_alloc, pool);
    results[2] = moved[3] - 7;
    void *again = omp_alloc(100, pool);
    results[3] = again == NULL;
    omp_free(again, pool);
    omp_free(moved, omp_null_allocator);
    omp_destroy_allocator(pool);

    char aligned[3];
#pragma omp allocate(aligned) allocator(omp_thread_mem_alloc) align(64)
    results[4] = (long)aligned % 64;
  }
  for (int i = 0; i < 5; i++)
    EXPECT(results[i], 0);
}

static void team_storage(void) {
  int sums[3];
#pragma omp target teams num_teams(3) thread_limit(4) map(from : sums)
  {
    static int tile[4];
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
#pragma omp parallel for
    for (int i = 0; i < 4; i++)
      tile[i] = per_team[i] = omp_get_team_num() + i;
    sums[omp_get_team_num()] = tile[0] + tile[3] + per_team[1];
  }
  for (int team = 0; team < 3; team++)
    EXPECT(sums[team], 3 * team + 4);
}

// The pool holds only what is live at once, so it also shows that each variable is given back.
static void variables_from_own_allocators(void) {
  const omp_alloctrait_t traits[] = {
      {omp_atk_alignment, 512}, {omp_atk_pool_size, 6 * sizeof(int)}, {omp_atk_fallback, omp_atv_abort_fb}};
  omp_allocator_handle_t pool;
  int wrong = 0, sum = 0, copy = 5;
#pragma omp target uses_allocators(pool(traits)) map(wrong, sum)
  for (int round = 0; round < 3; round++) {
    int shared[2] = {round, 1};
#pragma omp allocate(shared) allocator(pool)
#pragma omp parallel for num_threads(4) firstprivate(copy) allocate(pool : copy) reduction(+ : wrong, sum)
    for (int i = 0; i < 4; i++) {
      wrong += (long)&copy % 512 + (long)shared % 512;
      sum += shared[0] + copy++;
    }
  }
#pragma omp target teams distribute num_teams(3) uses_allocators(pool(traits)) reduction(+ : wrong)
  for (int i = 0; i < 6; i++) {
    int *own = omp_alloc(sizeof *own, pool);
    wrong += (long)own % 512;
    omp_free(own, pool);
  }
  EXPECT(wrong, 0);
  EXPECT(sum, 72);
}

int main(void) {
  variables_from_own_allocators();
  routines();
  team_storage();
  return finish();
}

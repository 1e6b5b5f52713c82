#include <omp.h>

int main(void) {
  int result[2];
#pragma omp target teams num_teams(2) thread_limit(64)
  {
    int tile[32], other[32];
#pragma omp parallel num_threads(33)
    {
      tile[omp_get_thread_num()] = 1; // finding: outside 'tile'; thread 32
      if (omp_get_thread_num() == 0)
        other[0] = 2;
    }
    result[omp_get_team_num()] = tile[0] + other[0];
  }
}

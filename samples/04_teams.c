// Teams and threads: prints which team and thread ran each iteration, as team.thread.
#include <omp.h>
#include <stdio.h>

enum { N = 12 };
int team[N], thread[N];

static void show(const char *title) {
  printf("%-14s", title);
  for (int i = 0; i < N; i++)
    printf(" %d.%d", team[i], thread[i]);
  printf("\n");
}

int main(void) {
#pragma omp target
  for (int i = 0; i < N; i++)
    team[i] = omp_get_team_num(), thread[i] = omp_get_thread_num();
  show("target");

#pragma omp target parallel for num_threads(3)
  for (int i = 0; i < N; i++)
    team[i] = omp_get_team_num(), thread[i] = omp_get_thread_num();
  show("parallel for");

#pragma omp target teams distribute num_teams(2)
  for (int i = 0; i < N; i++)
    team[i] = omp_get_team_num(), thread[i] = omp_get_thread_num();
  show("distribute");

#pragma omp target teams distribute parallel for num_teams(2) num_threads(3)
  for (int i = 0; i < N; i++)
    team[i] = omp_get_team_num(), thread[i] = omp_get_thread_num();
  show("both");
}

#include <omp.h>

int main(void) {
  int message = 0, is_ready = 0, received = 0;
#pragma omp target teams num_teams(2) map(tofrom : message, is_ready, received)
#pragma omp parallel num_threads(1)
  if (omp_get_team_num() == 0) {
    message = 42;
#pragma omp atomic write
    is_ready = 1;
  } else {
    int seen = 0;
    for (int tries = 0; !seen && tries < 100; tries++) {
#pragma omp atomic read
      seen = is_ready;
    }
    received = message; // finding: data race on 'message'; missing_flush.c:8; missing_flush.c:17
  }
}

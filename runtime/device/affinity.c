// A GPU's hardware places its threads and tasks run at once, so there are no places and no priorities.
#include <omp.h>

omp_proc_bind_t omp_get_proc_bind(void) { return omp_proc_bind_false; }

int omp_get_num_places(void) { return 0; }

int omp_get_place_num(void) { return -1; }

int omp_get_place_num_procs(int place) { return 0; }

void omp_get_place_proc_ids(int place, int *ids) {}

int omp_get_partition_num_places(void) { return 0; }

void omp_get_partition_place_nums(int *places) {}

int omp_get_max_task_priority(void) { return 0; }

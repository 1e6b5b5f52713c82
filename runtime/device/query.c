// The routines of omp.h that ask about, or set, the state of threads, teams and devices.
#include "runtime.h"
#include <omp.h>

// The host runtime fills this in when it loads the module.
struct {
  int device_num, num_devices, max_teams, teams_thread_limit;
} __omp_rtl_device_environment;

int omp_get_thread_num(void) { return THREAD_NUM; }

int omp_get_num_threads(void) { return NUM_THREADS; }

int omp_get_team_num(void) { return TEAM_NUM; }

int omp_get_num_teams(void) { return THIS.team_count; }

int omp_get_thread_limit(void) {
  if (THIS.team_size > 1)
    return THIS.team_size;
  // A team with no parallel region is given one thread, whatever it may have. Programs ask in such
  // a region, and size arrays for the next one by the answer.
  return THIS.thread_limit ? THIS.thread_limit : __gpu_default_block_size();
}

int omp_get_max_threads(void) {
  return THIS.controls.num_threads ? THIS.controls.num_threads : omp_get_thread_limit();
}

void omp_set_num_threads(int threads) {
  if (threads > 0)
    THIS.controls.num_threads = threads;
}

int omp_get_num_procs(void) {
  return __gpu_block_size() > __gpu_default_block_size() ? __gpu_block_size() : __gpu_default_block_size();
}

int omp_get_level(void) { return THIS.level; }

int omp_get_active_level(void) { return THIS.level > 0 && THIS.region_size > 1; }

int omp_in_parallel(void) { return omp_get_active_level(); }

int omp_get_ancestor_thread_num(int level) {
  return (u32)level > THIS.level ? -1 : level == 1 ? THIS.rank : 0;
}

int omp_get_team_size(int level) {
  return (u32)level > THIS.level ? -1 : level == 1 ? THIS.region_size : 1;
}

void omp_set_schedule(omp_sched_t kind, int chunk) {
  THIS.controls.schedule_kind = kind;
  THIS.controls.schedule_chunk = chunk > 0 ? chunk : 0;
}

void omp_get_schedule(omp_sched_t *kind, int *chunk) {
  *kind = THIS.controls.schedule_kind ? THIS.controls.schedule_kind : omp_sched_static;
  *chunk = THIS.controls.schedule_chunk;
}

// One level of parallelism, with no adjustment of thread counts: OpenMP lets these setters do nothing.
int omp_get_supported_active_levels(void) { return 1; }

int omp_get_max_active_levels(void) { return 1; }

void omp_set_max_active_levels(int levels) {}

int omp_get_nested(void) { return 0; }

void omp_set_nested(int nested) {}

int omp_get_dynamic(void) { return 0; }

void omp_set_dynamic(int dynamic) {}

int omp_get_cancellation(void) { return 0; }

int omp_is_initial_device(void) { return 0; }

int omp_get_device_num(void) { return __omp_rtl_device_environment.device_num; }

int omp_get_default_device(void) { return omp_get_device_num(); }

int omp_get_num_devices(void) {
  int devices = __omp_rtl_device_environment.num_devices;
  return devices ? devices : 1;
}

int omp_get_initial_device(void) { return omp_get_num_devices(); }

int omp_get_max_teams(void) { return __omp_rtl_device_environment.max_teams; }

int omp_get_teams_thread_limit(void) { return __omp_rtl_device_environment.teams_thread_limit; }

double omp_get_wtick(void) { return 1e-9; }

double omp_get_wtime(void) { return __gpu_nanoseconds() * omp_get_wtick(); }

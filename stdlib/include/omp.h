/* The OpenMP 5.2 runtime interface, for host and device code alike.
 *
 * Host code links the host compiler's OpenMP library for everything but the device routines, so
 * the sizes and values here are that library's. */
#ifndef _OMP_H
#define _OMP_H 1

typedef __UINTPTR_TYPE__ omp_uintptr_t;
typedef __INTPTR_TYPE__ omp_intptr_t;

/* Threads and teams */

__extension__ typedef enum omp_sched_t {
  omp_sched_static = 1,
  omp_sched_dynamic = 2,
  omp_sched_guided = 3,
  omp_sched_auto = 4,
  omp_sched_monotonic = 0x80000000u
} omp_sched_t;

typedef enum omp_proc_bind_t {
  omp_proc_bind_false = 0,
  omp_proc_bind_true = 1,
  omp_proc_bind_primary = 2,
  omp_proc_bind_master = 2,
  omp_proc_bind_close = 3,
  omp_proc_bind_spread = 4
} omp_proc_bind_t;

void omp_set_num_threads(int);
int omp_get_num_threads(void);
int omp_get_max_threads(void);
int omp_get_thread_num(void);
int omp_get_thread_limit(void);
int omp_get_num_procs(void);
int omp_in_parallel(void);
void omp_set_dynamic(int);
int omp_get_dynamic(void);
int omp_get_cancellation(void);
void omp_set_nested(int);
int omp_get_nested(void);
void omp_set_schedule(omp_sched_t, int);
void omp_get_schedule(omp_sched_t *, int *);
int omp_get_supported_active_levels(void);
void omp_set_max_active_levels(int);
int omp_get_max_active_levels(void);
int omp_get_level(void);
int omp_get_active_level(void);
int omp_get_ancestor_thread_num(int);
int omp_get_team_size(int);

int omp_get_num_teams(void);
int omp_get_team_num(void);
void omp_set_num_teams(int);
int omp_get_max_teams(void);
void omp_set_teams_thread_limit(int);
int omp_get_teams_thread_limit(void);

omp_proc_bind_t omp_get_proc_bind(void);
int omp_get_num_places(void);
int omp_get_place_num_procs(int);
void omp_get_place_proc_ids(int, int *);
int omp_get_place_num(void);
int omp_get_partition_num_places(void);
void omp_get_partition_place_nums(int *);
void omp_set_affinity_format(const char *);
__SIZE_TYPE__ omp_get_affinity_format(char *, __SIZE_TYPE__);
void omp_display_affinity(const char *);
__SIZE_TYPE__ omp_capture_affinity(char *, __SIZE_TYPE__, const char *);

/* Tasks */

__extension__ typedef enum omp_event_handle_t {
  __omp_event_handle_max = __UINTPTR_MAX__
} omp_event_handle_t;

/* Each host compiler generates code for its own form of dependence object. */
#ifdef __clang__
typedef void *omp_depend_t;
#else
typedef struct omp_depend_t {
  void *__state[2];
} omp_depend_t;
#endif

int omp_get_max_task_priority(void);
int omp_in_final(void);
int omp_in_explicit_task(void);
void omp_fulfill_event(omp_event_handle_t);

/* Locks */

typedef struct omp_lock_t {
  unsigned __state;
} omp_lock_t;

typedef struct omp_nest_lock_t {
  unsigned __state;
  int __depth;
  omp_uintptr_t __owner;
} omp_nest_lock_t;

typedef enum omp_sync_hint_t {
  omp_sync_hint_none = 0,
  omp_sync_hint_uncontended = 1,
  omp_sync_hint_contended = 2,
  omp_sync_hint_nonspeculative = 4,
  omp_sync_hint_speculative = 8,
  omp_lock_hint_none = 0,
  omp_lock_hint_uncontended = 1,
  omp_lock_hint_contended = 2,
  omp_lock_hint_nonspeculative = 4,
  omp_lock_hint_speculative = 8
} omp_sync_hint_t, omp_lock_hint_t;

void omp_init_lock(omp_lock_t *);
void omp_init_lock_with_hint(omp_lock_t *, omp_sync_hint_t);
void omp_destroy_lock(omp_lock_t *);
void omp_set_lock(omp_lock_t *);
void omp_unset_lock(omp_lock_t *);
int omp_test_lock(omp_lock_t *);
void omp_init_nest_lock(omp_nest_lock_t *);
void omp_init_nest_lock_with_hint(omp_nest_lock_t *, omp_sync_hint_t);
void omp_destroy_nest_lock(omp_nest_lock_t *);
void omp_set_nest_lock(omp_nest_lock_t *);
void omp_unset_nest_lock(omp_nest_lock_t *);
int omp_test_nest_lock(omp_nest_lock_t *);

/* Time, resources and tools */

typedef enum omp_pause_resource_t { omp_pause_soft = 1, omp_pause_hard = 2 } omp_pause_resource_t;

typedef enum omp_control_tool_t {
  omp_control_tool_start = 1,
  omp_control_tool_pause = 2,
  omp_control_tool_flush = 3,
  omp_control_tool_end = 4
} omp_control_tool_t;

typedef enum omp_control_tool_result_t {
  omp_control_tool_notool = -2,
  omp_control_tool_nocallback = -1,
  omp_control_tool_success = 0,
  omp_control_tool_ignored = 1
} omp_control_tool_result_t;

double omp_get_wtime(void);
double omp_get_wtick(void);
int omp_pause_resource(omp_pause_resource_t, int);
int omp_pause_resource_all(omp_pause_resource_t);
int omp_control_tool(int, int, void *);
void omp_display_env(int);

/* Devices */

enum { omp_initial_device = -1, omp_invalid_device = -4 };

void omp_set_default_device(int);
int omp_get_default_device(void);
int omp_get_num_devices(void);
int omp_get_device_num(void);
int omp_is_initial_device(void);
int omp_get_initial_device(void);

void *omp_target_alloc(__SIZE_TYPE__, int);
void omp_target_free(void *, int);
int omp_target_is_present(const void *, int);
int omp_target_is_accessible(const void *, __SIZE_TYPE__, int);
void *omp_get_mapped_ptr(const void *, int);
int omp_target_associate_ptr(const void *, const void *, __SIZE_TYPE__, __SIZE_TYPE__, int);
int omp_target_disassociate_ptr(const void *, int);
void *omp_target_memset(void *, int, __SIZE_TYPE__, int);
int omp_target_memcpy(void *, const void *, __SIZE_TYPE__, __SIZE_TYPE__, __SIZE_TYPE__, int, int);
int omp_target_memcpy_rect(void *, const void *, __SIZE_TYPE__, int, const __SIZE_TYPE__ *,
                           const __SIZE_TYPE__ *, const __SIZE_TYPE__ *, const __SIZE_TYPE__ *,
                           const __SIZE_TYPE__ *, int, int);

/* Only the host compiler knows how to wait on its dependence objects, so the asynchronous
 * routines are defined here. Each is a task that is never deferred. */
static __inline__ void __ompcc_await(int __count, omp_depend_t *__objects) {
  for (; __count > 0; __count--, __objects++) {
#pragma omp task if (0) depend(depobj : *__objects)
    __asm__ __volatile__("");
  }
}

static __inline__ void *omp_target_memset_async(void *__to, int __byte, __SIZE_TYPE__ __length,
                                                int __device, int __count,
                                                omp_depend_t *__objects) {
  __ompcc_await(__count, __objects);
  return omp_target_memset(__to, __byte, __length, __device);
}

static __inline__ int omp_target_memcpy_async(void *__to, const void *__from,
                                              __SIZE_TYPE__ __length, __SIZE_TYPE__ __to_offset,
                                              __SIZE_TYPE__ __from_offset, int __to_device,
                                              int __from_device, int __count,
                                              omp_depend_t *__objects) {
  __ompcc_await(__count, __objects);
  return omp_target_memcpy(__to, __from, __length, __to_offset, __from_offset, __to_device,
                           __from_device);
}

static __inline__ int omp_target_memcpy_rect_async(
    void *__to, const void *__from, __SIZE_TYPE__ __element, int __rank,
    const __SIZE_TYPE__ *__volume, const __SIZE_TYPE__ *__to_offsets,
    const __SIZE_TYPE__ *__from_offsets, const __SIZE_TYPE__ *__to_extents,
    const __SIZE_TYPE__ *__from_extents, int __to_device, int __from_device, int __count,
    omp_depend_t *__objects) {
  __ompcc_await(__count, __objects);
  return omp_target_memcpy_rect(__to, __from, __element, __rank, __volume, __to_offsets,
                                __from_offsets, __to_extents, __from_extents, __to_device,
                                __from_device);
}

/* Memory allocators */

__extension__ typedef enum omp_memspace_handle_t {
  omp_default_mem_space = 0,
  omp_large_cap_mem_space = 1,
  omp_const_mem_space = 2,
  omp_high_bw_mem_space = 3,
  omp_low_lat_mem_space = 4,
  __omp_memspace_handle_max = __UINTPTR_MAX__
} omp_memspace_handle_t;

__extension__ typedef enum omp_allocator_handle_t {
  omp_null_allocator = 0,
  omp_default_mem_alloc = 1,
  omp_large_cap_mem_alloc = 2,
  omp_const_mem_alloc = 3,
  omp_high_bw_mem_alloc = 4,
  omp_low_lat_mem_alloc = 5,
  omp_cgroup_mem_alloc = 6,
  omp_pteam_mem_alloc = 7,
  omp_thread_mem_alloc = 8,
  __omp_allocator_handle_max = __UINTPTR_MAX__
} omp_allocator_handle_t;

typedef enum omp_alloctrait_key_t {
  omp_atk_sync_hint = 1,
  omp_atk_alignment = 2,
  omp_atk_access = 3,
  omp_atk_pool_size = 4,
  omp_atk_fallback = 5,
  omp_atk_fb_data = 6,
  omp_atk_pinned = 7,
  omp_atk_partition = 8,
  /* From OpenMP 6.0. A library that lacks a trait answers with omp_null_allocator. */
  omp_atk_pin_device = 9,
  omp_atk_preferred_device = 10,
  omp_atk_device_access = 11,
  omp_atk_target_access = 12,
  omp_atk_atomic_scope = 13,
  omp_atk_part_size = 14
} omp_alloctrait_key_t;

__extension__ typedef enum omp_alloctrait_value_t {
  omp_atv_false = 0,
  omp_atv_true = 1,
  omp_atv_contended = 3,
  omp_atv_uncontended = 4,
  omp_atv_serialized = 5,
  omp_atv_sequential = 5,
  omp_atv_private = 6,
  omp_atv_all = 7,
  omp_atv_thread = 8,
  omp_atv_pteam = 9,
  omp_atv_cgroup = 10,
  omp_atv_default_mem_fb = 11,
  omp_atv_null_fb = 12,
  omp_atv_abort_fb = 13,
  omp_atv_allocator_fb = 14,
  omp_atv_environment = 15,
  omp_atv_nearest = 16,
  omp_atv_blocked = 17,
  omp_atv_interleaved = 18,
  omp_atv_device = 19,
  omp_atv_single = 20,
  omp_atv_multiple = 21,
  omp_atv_memspace = 22,
  omp_atv_default = __UINTPTR_MAX__
} omp_alloctrait_value_t;

typedef struct omp_alloctrait_t {
  omp_alloctrait_key_t key;
  omp_uintptr_t value;
} omp_alloctrait_t;

omp_allocator_handle_t omp_init_allocator(omp_memspace_handle_t, int, const omp_alloctrait_t *);
void omp_destroy_allocator(omp_allocator_handle_t);
void omp_set_default_allocator(omp_allocator_handle_t);
omp_allocator_handle_t omp_get_default_allocator(void);
void *omp_alloc(__SIZE_TYPE__, omp_allocator_handle_t);
void *omp_aligned_alloc(__SIZE_TYPE__, __SIZE_TYPE__, omp_allocator_handle_t);
void *omp_calloc(__SIZE_TYPE__, __SIZE_TYPE__, omp_allocator_handle_t);
void *omp_aligned_calloc(__SIZE_TYPE__, __SIZE_TYPE__, __SIZE_TYPE__, omp_allocator_handle_t);
void *omp_realloc(void *, __SIZE_TYPE__, omp_allocator_handle_t, omp_allocator_handle_t);
void omp_free(void *, omp_allocator_handle_t);

#endif

// The work-group functions, in terms of those of sub-groups.
#include "overloads.h"

// One value for each sub-group. Every use ends with a barrier, which frees it for the next.
local void* __group_scratch(void);

#define ADD(a, b) ((a) + (b))

#define DEFINE_SCANS(T, NAME, COMBINE, IDENTITY)                                                  \
  static T OVERLOAD sub_groups_##NAME(T x, uint count) {                                          \
    local T* totals = __group_scratch();                                                          \
    T total = sub_group_reduce_##NAME(x);                                                         \
    if (get_sub_group_local_id() == 0) totals[get_sub_group_id()] = total;                        \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                 \
    T result = IDENTITY;                                                                          \
    for (uint i = 0; i < count; ++i) result = COMBINE(result, totals[i]);                         \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                 \
    return result;                                                                                \
  }                                                                                               \
  T OVERLOAD work_group_reduce_##NAME(T x) { return sub_groups_##NAME(x, get_num_sub_groups()); } \
  T OVERLOAD work_group_scan_inclusive_##NAME(T x) {                                              \
    return COMBINE(sub_groups_##NAME(x, get_sub_group_id()), sub_group_scan_inclusive_##NAME(x)); \
  }                                                                                               \
  T OVERLOAD work_group_scan_exclusive_##NAME(T x) {                                              \
    return COMBINE(sub_groups_##NAME(x, get_sub_group_id()), sub_group_scan_exclusive_##NAME(x)); \
  }

#define DEFINE_GROUP_FUNCTIONS(T, LEAST, GREATEST)                                             \
  DEFINE_SCANS(T, add, ADD, 0)                                                                 \
  DEFINE_SCANS(T, min, min, GREATEST)                                                          \
  DEFINE_SCANS(T, max, max, LEAST)                                                             \
  T OVERLOAD work_group_broadcast(T value, size_t x, size_t y, size_t z) {                     \
    local T* shared = __group_scratch();                                                       \
    if (get_local_id(0) == x && get_local_id(1) == y && get_local_id(2) == z) *shared = value; \
    barrier(CLK_LOCAL_MEM_FENCE);                                                              \
    T result = *shared;                                                                        \
    barrier(CLK_LOCAL_MEM_FENCE);                                                              \
    return result;                                                                             \
  }                                                                                            \
  T OVERLOAD work_group_broadcast(T value, size_t x, size_t y) {                               \
    return work_group_broadcast(value, x, y, 0);                                               \
  }                                                                                            \
  T OVERLOAD work_group_broadcast(T value, size_t x) { return work_group_broadcast(value, x, 0, 0); }

DEFINE_GROUP_FUNCTIONS(int, INT_MIN, INT_MAX)
DEFINE_GROUP_FUNCTIONS(uint, 0, UINT_MAX)
DEFINE_GROUP_FUNCTIONS(long, LONG_MIN, LONG_MAX)
DEFINE_GROUP_FUNCTIONS(ulong, 0, ULONG_MAX)
DEFINE_GROUP_FUNCTIONS(float, -INFINITY, INFINITY)
DEFINE_GROUP_FUNCTIONS(double, -INFINITY, INFINITY)

int OVERLOAD work_group_all(int holds) { return work_group_reduce_min(holds != 0); }
int OVERLOAD work_group_any(int holds) { return work_group_reduce_max(holds != 0); }

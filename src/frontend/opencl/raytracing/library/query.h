// An OpenCL ray query, made of rl.query operations.
//
// A forwarded ray is a query in a further slot, and a moving triangle is a box whose candidate is decided
// here. A slot cannot describe the hits of either, nor one that a kernel has overridden. So it is told only
// their distance, as that of a procedural hit, and the query's record holds the rest.
//
// All of this is inlined. In a kernel that neither forwards nor moves, the record ends up in registers.
#pragma once

#include <stddef.h>

#include "frontend/opencl/raytracing/library/hit.h"

namespace rl::opencl {

using abi::opencl::kMaxLevels;
using ir::RayValue;

// A ray starts at some level, and has the next one too if it enters instances.
struct Level {
  uint32_t first;   // the level at which this level's ray starts. The other fields are valid only there
  uint32_t parent;  // where the ray that forwarded it starts
  uint32_t flags;
  float time;
  bool endsSearch;  // by its first hit, or by that of a ray that it has forwarded
  bool isOutside;
  bool isSwept;
};

struct Record {
  Hit committed;             // unless the slot has a triangle
  Hit potential;             // if it exists, it stands for the slot's candidate
  Level levels[kMaxLevels];  // a kernel that does not forward has only the first
};
static_assert(offsetof(Record, levels) <= abi::opencl::kRecordHitsSize);
static_assert(sizeof(Level) <= abi::opencl::kRecordLevelSize);

struct TimedRay {
  intel_ray_desc_t ray;
  float time;
  bool hasTime;
};

class Query {
 public:
  explicit Query(intel_ray_query_t object)
      : object_(object),
        globals_(__builtin_IB_intel_query_rt_globals(object)),
        record_(*static_cast<Record*>(__builtin_IB_intel_get_rt_stack(globals_))),
        fence_(__builtin_IB_intel_query_rt_fence(object)),
        control_(__builtin_IB_intel_query_ctrl(object)),
        level_(kernelForwards() ? __builtin_IB_intel_query_bvh_level(object) : 0) {}

  static intel_ray_query_t create(const TimedRay& ray, uint64_t structure) {
    GlobalsHandle globals = __builtin_IB_intel_get_rt_global_buffer();
    auto* stack = (__global void*)__builtin_IB_intel_get_rt_stack(globals);
    Query query(__builtin_IB_intel_init_ray_query(nullptr, globals, stack, abi::kControlInitial, 0));
    query.record_.committed = query.record_.potential = {};
    if (kernelForwards()) {
#pragma unroll
      for (Level& level : query.record_.levels) level.first = 0;
    }
    query.begin(ray, targetOf(structure, ray.hasTime));
    return query.object_;
  }

  // --- Steps.

  void forward(TimedRay ray, uint64_t structure) {
    if (isDone()) return fail(Failure::ForwardWithoutCandidate);
    Target target = targetOf(structure, ray.hasTime);
    uint32_t first = potential().level + 1;
    if (first + !target.isOutside >= kMaxLevels) return fail(Failure::TooManyLevels);
    record_.committed = accepted();
    record_.potential = {};
    if (record_.committed.exists()) ray.ray.tmax = shaderlib::lesser(record_.committed.t, ray.ray.tmax);
    record_.levels[first].parent = level_;
    record_.levels[first].first = record_.levels[first + !target.isOutside].first = level_ = first;
    begin(ray, target);
    update(abi::kControlInstance);
  }

  void commit() {
    if (isDone()) return;
    if (Hit hit = potential(); hit.kind == abi::kCommittedProcedural) record_.potential = hit;
    requestCommit();
  }

  void commit(float t, float u, float v) {
    if (isDone()) return;
    record_.potential = potential();
    record_.potential.t = t;
    record_.potential.u = u;
    record_.potential.v = v;
    requestCommit();
  }

  void traverse() {
    uint32_t control = control_ == abi::kControlDone ? abi::kControlCommit : control_;
    if (control == abi::kControlCommit && record_.potential.exists()) {
      accept(record_.potential);
      control = abi::kControlContinue;
    }
    do {
      fence_ = __builtin_IB_intel_dispatch_trace_ray_query(globals_, level_, control);
      record_.potential = {};
      control = abi::kControlContinue;
    } while (!isPlain() && goesOnUnseen());
    update(abi::kControlContinue);
  }

  void sync() {
    __builtin_IB_intel_rt_sync(fence_);
    if (control_ == abi::kControlCommit) update(abi::kControlContinue);
  }

  // A null stack frees a query that has been drawn from a pool.
  void abandon() {
    sync();
    __builtin_IB_intel_update_ray_query(object_, nullptr, globals_, nullptr, abi::kControlContinue, level_);
  }

  // --- Getters.

  bool isDone() const { return !(uint32_t(uintptr_t(fence_)) & abi::opencl::kFenceHasCandidate); }

  Hit potential() const { return record_.potential.exists() ? record_.potential : hitInSlot<false>(); }

  // A first hit counts as soon as it is committed, and any other from the next traversal on.
  Hit committed() const { return control_ == abi::kControlDone ? potential() : accepted(); }

  const Level& rayAt(uint32_t level) const { return record_.levels[firstOf(level)]; }
  float tMinAt(uint32_t level) const { return floatOf(handleOf(firstOf(level)), RayValue::TMin, 0, false); }
  uint32_t maskAt(uint32_t level) const {
    return wordOf(handleOf(firstOf(level)), RayValue::CullMask, 0, false);
  }

  // Inside an instance, that is the candidate's, or without one the committed hit's.
  template <RayValue kGiven, RayValue kInInstance>
  Point vectorAt(uint32_t level) const {
    uint32_t first = firstOf(level), handle = handleOf(first);
    if (level == first && !rayAt(level).isOutside) return vectorOf<kGiven, false>(handle);
    if (first < level_ || (first == level_ && !isDone())) return vectorOf<kInInstance, false>(handle);
    return rayAt(level).isOutside ? vectorOf<kGiven, false>(handle) : vectorOf<kInInstance, true>(handle);
  }

 private:
  // What a slot traces in place of a kernel's structure.
  struct Target {
    uint64_t top;
    bool isOutside;
    bool isSwept;
  };

  static Target targetOf(uint64_t structure, bool hasTime) {
    if (!structure) return {};
    uint64_t swept = hasTime ? linksOf(structure).swept : 0;
    if (swept) structure = swept;
    uint64_t wrapper = linksOf(structure).wrapper;
    return {wrapper ? wrapper : structure, wrapper != 0, swept != 0};
  }

  static bool isPlain() { return !kernelForwards() && !kernelMoves(); }

  template <RayValue kValue, bool kCommitted>
  static Point vectorOf(uint32_t handle) {
    return {floatOf(handle, kValue, 0, kCommitted), floatOf(handle, kValue, 1, kCommitted),
            floatOf(handle, kValue, 2, kCommitted)};
  }

  uint32_t firstOf(uint32_t level) const {
    return kernelForwards() ? record_.levels[level % kMaxLevels].first : 0;
  }
  uint32_t handleOf(uint32_t first) const { return ((abi::opencl::Globals*)globals_)->handles[first]; }
  uint32_t handle() const { return handleOf(level_); }
  Level& ray() const { return record_.levels[level_]; }

  void update(uint32_t control) {
    __builtin_IB_intel_update_ray_query(object_, fence_, globals_, __builtin_IB_intel_query_rt_stack(object_),
                                        control, level_);
  }

  void begin(const TimedRay& timed, Target target) {
    const auto& [origin, direction, tMin, tMax, mask, givenFlags] = timed.ray;
    uint32_t flags = givenFlags & (2 * abi::kRaySkipProcedural - 1);
    ray().flags = flags;
    ray().time = timed.time;
    ray().endsSearch = flags & abi::kRayFirstHit;
    ray().isOutside = target.isOutside;
    ray().isSwept = target.isSwept;
    if (target.isSwept) flags &= ~abi::kRaySkipProcedural;  // some boxes are triangles
    initializeSlot(handle(), target.top, flags, mask, origin.x, origin.y, origin.z, tMin, direction.x,
                   direction.y, direction.z, tMax);
  }

  void requestCommit() { update(ray().endsSearch ? abi::kControlDone : abi::kControlCommit); }

  void accept(const Hit& hit) {
    record_.committed = hit;
    commitAt(handle(), hit.t);
  }

  template <bool kCommitted>
  Hit hitInSlot() const {
    uint32_t slot = handle();
    uint32_t kind = kCommitted            ? committedStatus(slot)
                    : isDone()            ? abi::kCommittedNothing
                    : candidateType(slot) ? abi::kCommittedProcedural
                                          : abi::kCommittedTriangle;
    return {.instance = static_cast<const abi::InstanceRecord*>(instanceOf(slot, kCommitted)),
            .geometry = wordOf(slot, RayValue::GeometryIndex, 0, kCommitted),
            .primitive = wordOf(slot, RayValue::PrimitiveIndex, 0, kCommitted),
            .t = floatOf(slot, RayValue::T, 0, kCommitted),
            .u = floatOf(slot, RayValue::Barycentrics, 0, kCommitted),
            .v = floatOf(slot, RayValue::Barycentrics, 1, kCommitted),
            .kind = uint8_t(kind),
            .level = uint8_t(level_ + !ray().isOutside),
            .isFrontFace = wordOf(slot, RayValue::FrontFace, 0, kCommitted) != 0,
            .isOutside = ray().isOutside};
  }

  Hit accepted() const {
    Hit hit = hitInSlot<true>();
    if (!isPlain()) return hit.kind == abi::kCommittedTriangle ? hit : record_.committed;
    // What is not read of the record is not kept across stops either.
    if (hit.kind != abi::kCommittedProcedural) return hit;
    hit.u = record_.committed.u;
    hit.v = record_.committed.v;
    hit.kind = record_.committed.kind;
    return hit;
  }

  // Deals with what a traversal has found, unless that is for the kernel to see.
  bool goesOnUnseen() {
    __builtin_IB_intel_rt_sync(fence_);
    if (!isDone()) return kernelMoves() && ray().isSwept && candidateType(handle()) && decideBox();
    if (level_ == 0) return false;
    returnToParent();
    return true;
  }

  void returnToParent() {
    bool hasHit = committedStatus(handle()) != abi::kCommittedNothing;
    bool endsSearch = ray().endsSearch;
    if (hasHit) record_.committed = accepted();
    level_ = ray().parent;
    if (!hasHit) return;
    // The forwarded ray may have reached further than this one does.
    commitAt(handle(), shaderlib::lesser(record_.committed.t, floatOf(handle(), RayValue::T, 0, true)));
    if (!endsSearch) return;
    abortSlot(handle());
    ray().endsSearch = true;
  }

  bool decideBox() {
    Hit hit = hitInSlot<false>();
    if (!linksOf(hit.instance->bottom).corners) return ray().flags & abi::kRaySkipProcedural;
    if (ray().flags & abi::kRaySkipTriangles || !crossesMoving(hit)) return true;
    if (!wordOf(handle(), RayValue::Opaque, 0, false)) {
      record_.potential = hit;
      return false;
    }
    accept(hit);
    return true;
  }

  bool crossesMoving(Hit& hit) const {
    uint32_t slot = handle();
    // Swept boxes hold no more than that.
    float time = shaderlib::lesser(shaderlib::greater(ray().time, 0.f), 1.f);
    if (!cross(vectorOf<RayValue::ObjectOrigin, false>(slot),
               vectorOf<RayValue::ObjectDirection, false>(slot), triangleAt(hit, time), hit))
      return false;
    if (shaderlib::isCulledByFacing(ray().flags, hit.instance->info.flags, !hit.isFrontFace)) return false;
    float limit = floatOf(slot, RayValue::T, 0, true);
    return hit.t > shaderlib::greater(floatOf(slot, RayValue::TMin, 0, false), 0.f) &&
           (hit.t < limit || (hit.t == limit && winsTie(hit, accepted())));
  }

  static bool winsTie(const Hit& hit, const Hit& other) {
    auto named = [](const Hit& of) { return abi::Hit{of.instance->info.index, of.geometry, of.primitive}; };
    return other.kind == abi::kCommittedTriangle && other.level == hit.level &&
           shaderlib::winsTie(named(hit), named(other));
  }

  intel_ray_query_t object_;
  GlobalsHandle globals_;
  Record& record_;
  Fence fence_;
  uint32_t control_;
  uint32_t level_;  // where the ray that is being traced starts
};

}  // namespace rl::opencl

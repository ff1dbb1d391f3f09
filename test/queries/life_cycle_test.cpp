// What one query does from its initialisation to its end.
#include "queries/staircase.h"

namespace rl::test {
namespace {

using QueryLife = Staircase;

TEST_P(QueryLife, IsOverBeforeItIsInitialised) {
  check(R"(void main() {
    rayQueryEXT q;
    if (lane == 3u) start(q, lane);
    emit(rayQueryProceedEXT(q));
    emit(status(q));
  })",
        [](int id) { return row(id % 8 == 3, 0); });
}

TEST_P(QueryLife, OffersEachCandidateOnceAndThenStaysDone) {
  check(R"(void main() {
    rayQueryEXT q;
    start(q, lane);
    emit(rest(q));
    emit(rayQueryProceedEXT(q));
    emit(status(q));
    emit(reach(q));
  })",
        [](int id) { return row(bitsUpTo(id % 8), false, 0, 50); });
}

TEST_P(QueryLife, ForgetsAnEarlierRayWhetherFinishedOrNot) {
  check(R"(void main() {
    rayQueryEXT q;
    for (uint round = 0u; round < 4u; ++round) {
      start(q, 7u, round == 1u ? gl_RayFlagsTerminateOnFirstHitEXT : 0u);
      for (uint i = 0u; i < (lane + round) % 4u && rayQueryProceedEXT(q); ++i) rayQueryConfirmIntersectionEXT(q);
      if (round == 2u) rayQueryTerminateEXT(q);
      start(q, lane);
      emit(status(q));
      emit(reach(q));
      emit(rest(q));
    }
  })",
        [](int id) {
          int all = bitsUpTo(id % 8);
          return row(0, 50, all, 0, 50, all, 0, 50, all, 0, 50, all);
        });
}

TEST_P(QueryLife, ReadsTheNewRayStraightAfterInitialising) {
  check(R"(void main() {
    rayQueryEXT q;
    start(q, lane);
    rayQueryProceedEXT(q);
    float before = rayQueryGetWorldRayOriginEXT(q).x;
    start(q, 20u);
    float after = rayQueryGetWorldRayOriginEXT(q).x;
    emit(before);
    emit(after);
  })",
        [](int id) { return row(id % 8 + 0.5, 20.5); });
}

TEST_P(QueryLife, ShowsACommittedTriangleAtOnceAndAtTheEnd) {
  check(R"(void main() {
    rayQueryEXT q;
    start(q, lane);
    while (rayQueryProceedEXT(q)) {
      if (candidate(q) != lane / 2u) continue;
      rayQueryConfirmIntersectionEXT(q);
      emit(status(q));
      emit(reach(q));
    }
    emit(reach(q));
    emit(rayQueryGetIntersectionPrimitiveIndexEXT(q, true));
  })",
        [](int id) {
          int step = id % 8 / 2;
          return row(1, 8 - step, 8 - step, step);
        });
}

TEST_P(QueryLife, ShowsAGeneratedHitAtOnceAndAtTheEnd) {
  check(R"(void main() {
    rayQueryEXT q;
    startAtBox(q, lane < 4u ? 0u : gl_RayFlagsTerminateOnFirstHitEXT);
    while (rayQueryProceedEXT(q)) {
      emit(rayQueryGetIntersectionTypeEXT(q, false));
      rayQueryGenerateIntersectionEXT(q, 2.5);
      emit(reach(q));
      if (lane % 2u == 1u) rayQueryGenerateIntersectionEXT(q, 2.25);
    }
    emit(status(q));
    emit(reach(q));
    emit(rayQueryGetIntersectionInstanceCustomIndexEXT(q, true));
  })",
        [](int id) { return row(1, 2.5, 2, id % 2 ? 2.25 : 2.5, 99); });
}

TEST_P(QueryLife, EndsAtTheFirstHitAndKeepsIt) {
  check(R"(void main() {
    rayQueryEXT q;
    start(q, lane, gl_RayFlagsTerminateOnFirstHitEXT);
    rayQueryProceedEXT(q);
    uint first = candidate(q);
    rayQueryConfirmIntersectionEXT(q);
    emit(rayQueryGetIntersectionInstanceCustomIndexEXT(q, false));
    emit(rayQueryProceedEXT(q));
    emit(status(q));
    emit(rayQueryGetIntersectionPrimitiveIndexEXT(q, true) == first);
    emit(reach(q) + first);
    emit(rayQueryGetIntersectionInstanceCustomIndexEXT(q, true));
  })",
        [](int) { return row(77, false, 1, true, 8, 77); });
}

TEST_P(QueryLife, KeepsItsHitOrItsAbsenceWhenTerminated) {
  check(R"(void main() {
    rayQueryEXT q;
    start(q, 7u);
    uint way = lane % 4u;
    if (way != 0u) while (rayQueryProceedEXT(q) && candidate(q) != 2u) {}
    if (way == 2u) rayQueryConfirmIntersectionEXT(q);
    rayQueryTerminateEXT(q);
    if (way == 3u) rayQueryConfirmIntersectionEXT(q);
    emit(rayQueryProceedEXT(q));
    emit(status(q));
    emit(reach(q));
  })",
        [](int id) { return id % 4 < 2 ? row(false, 0, 50) : row(false, 1, 6); });
}

TEST_P(QueryLife, CanBeLeftFromAnywhereInItsLoop) {
  check(R"(
  uint search(uint wanted) {
    rayQueryEXT q;
    start(q, lane);
    while (rayQueryProceedEXT(q)) {
      if (candidate(q) != wanted) continue;
      if (lane == 5u) break;
      if (lane == 6u) return 60u;
      return 10u;
    }
    return lane == 5u ? 50u : 0u;
  }
  void main() {
    emit(search(3u));
    if (lane == 7u) return;
    emit(search(0u));
  })",
        [](int id) {
          int lane = id % 8, found = lane == 5 || lane == 6 ? 10 * lane : 10;
          return lane == 7 ? row(found) : row(lane < 3 ? 0 : found, found);
        });
}

TEST_P(QueryLife, MissesANullStructure) {
  check(R"(void main() {
    rayQueryEXT q;
    rayQueryInitializeEXT(q, nothing, 0u, 0xffu, vec3(0.5, 0, 0), 0.0, vec3(0, 0, 1), 9.0);
    emit(rayQueryProceedEXT(q));
    emit(status(q));
  })",
        [](int) { return row(false, 0); });
}

// Vulkan leaves all of this undefined. Here it must not follow what an earlier query left in the slot.
TEST_P(QueryLife, SurvivesMisuse) {
  check(R"(
  void abuse(rayQueryEXT q) {
    rayQueryConfirmIntersectionEXT(q);
    rayQueryGenerateIntersectionEXT(q, 1.0);
    emit(status(q));
    emit(rayQueryGetIntersectionInstanceCustomIndexEXT(q, false));
    emit(rayQueryGetIntersectionObjectToWorldEXT(q, true)[0].x);
  }
  void main() {
    rayQueryEXT earlier, q;
    start(earlier, lane);
    acceptAll(earlier);
    abuse(q);
    start(q, lane);
    abuse(q);
    emit(rest(q));
    abuse(q);
  })",
        [](int id) { return row(0, 0, 0, 0, 0, 0, bitsUpTo(id % 8), 0, 0, 0); });
}

RL_ON_EACH_TARGET(QueryLife);

}  // namespace
}  // namespace rl::test

// Queries that share slots, are live together, or are chosen at run time.
#include "queries/staircase.h"

namespace rl::test {
namespace {

using SeveralQueries = Staircase;

TEST_P(SeveralQueries, InterleaveWithoutDisturbingEachOther) {
  check(R"(void main() {
    rayQueryEXT a, b;
    start(a, lane);
    start(b, 7u - lane);
    uint seen = 0u;
    while (rayQueryProceedEXT(a)) {
      if (rayQueryProceedEXT(b)) rayQueryConfirmIntersectionEXT(b);
      seen += 1u << candidate(a);
    }
    acceptAll(b);
    emit(seen);
    emit(status(a));
    emit(reach(b));
  })",
        [](int id) { return row(bitsUpTo(id % 8), 0, 1 + id % 8); });
}

TEST_P(SeveralQueries, NestInsideAProceedLoop) {
  check(R"(void main() {
    rayQueryEXT outer, inner;
    start(outer, lane);
    float sum = 0.0;
    while (rayQueryProceedEXT(outer)) {
      start(inner, candidate(outer));
      acceptAll(inner);
      sum += reach(inner) + candidate(outer);
    }
    emit(sum);
  })",
        [](int id) { return row(8 * (id % 8 + 1)); });
}

TEST_P(SeveralQueries, KeepTheirStatusWhenTheSlotIsReused) {
  check(R"(void main() {
    rayQueryEXT a, b;
    start(a, lane);
    while (rayQueryProceedEXT(a)) if (lane % 2u == 1u) rayQueryConfirmIntersectionEXT(a);
    startAtBox(b, 0u);
    while (rayQueryProceedEXT(b)) rayQueryGenerateIntersectionEXT(b, 2.0);
    emit(status(a));
    emit(status(b));
  })",
        [](int id) { return row(id % 2, 2); });
}

TEST_P(SeveralQueries, ResumeInALaterIteration) {
  check(R"(void main() {
    rayQueryEXT slow, quick;
    uint seen = 0u;
    [[dont_unroll]] for (uint i = 0u; i <= lane; ++i) {
      if (i == 0u) start(slow, lane);
      if (rayQueryProceedEXT(slow)) seen += 1u << candidate(slow);
      start(quick, 7u);
      acceptAll(quick);
    }
    emit(seen);
  })",
        [](int id) { return row(bitsUpTo(id % 8)); });
}

TEST_P(SeveralQueries, AreChosenByEachLaneFromAnArray) {
  check(R"(void main() {
    rayQueryEXT q[3];
    for (uint i = 0u; i < 3u; ++i) start(q[i], 2u * i);
    acceptAll(q[lane % 3u]);
    rayQueryTerminateEXT(q[(lane + 1u) % 3u]);
    emit(rest(q[(lane + 2u) % 3u]));
    emit(reach(q[0]));
    emit(reach(q[1]));
    emit(reach(q[2]));
  })",
        [](int id) {
          int chosen = id % 8 % 3;
          return row(bitsUpTo(2 * ((chosen + 2) % 3)), chosen == 0 ? 8 : 50, chosen == 1 ? 6 : 50,
                     chosen == 2 ? 4 : 50);
        });
}

TEST_P(SeveralQueries, AreChosenFromANestedArray) {
  check(R"(void main() {
    rayQueryEXT q[2][4], lone;
    start(lone, 1u);
    for (uint i = 0u; i < 8u; ++i) start(q[(i + lane) % 2u][i / 2u], i / 2u * 2u + (i + lane) % 2u);
    emit(rest(q[lane % 2u][lane / 2u]));
    emit(rest(q[1][2]));
    emit(rest(lone));
  })",
        [](int id) { return row(bitsUpTo(id % 8), id % 8 == 5 ? 0 : bitsUpTo(5), bitsUpTo(1)); });
}

TEST_P(SeveralQueries, AreNotCopiedWhenPassedToFunctions) {
  check(R"(
  void both(rayQueryEXT first, rayQueryEXT second) {
    start(first, lane);
    acceptAll(second);
  }
  void main() {
    rayQueryEXT a, b;
    if (lane < 4u) both(a, a); else both(a, b);
    emit(status(a));
    emit(status(b));
    emit(rest(a));
  })",
        [](int id) { return id % 8 < 4 ? row(1, 0, 0) : row(0, 0, bitsUpTo(id % 8)); });
}

TEST_P(SeveralQueries, OutsideTheirArrayLeaveOthersAlone) {
  check(R"(void main() {
    rayQueryEXT q[2], other;
    start(other, lane);
    uint first = rayQueryProceedEXT(other) ? 1u << candidate(other) : 0u;
    start(q[lane * 0x1234567u], 7u);
    acceptAll(q[lane * 0x7654321u]);
    emit(first + rest(other));
  })",
        [](int id) { return row(bitsUpTo(id % 8)); });
}

TEST_P(SeveralQueries, ResumeAfterEachBarrier) {
  check(
      R"(
  shared uint board[20];
  void main() {
    rayQueryEXT slow, quick;
    start(slow, lane);
    uint id = gl_LocalInvocationIndex, neighbours = 0u;
    for (uint i = 0u; i < 8u; ++i) {
      bool waiting = rayQueryProceedEXT(slow);
      barrier();
      start(quick, i);
      acceptAll(quick);
      board[id] = waiting ? 1u << candidate(slow) : 0u;
      barrier();
      neighbours += board[(id + 9u) % 20u];
    }
    emit(neighbours);
    emit(reach(quick));
  })",
      [](int id) { return row(bitsUpTo((id + 9) % 20 % 8), 1); }, 20);
}

RL_ON_EACH_TARGET(SeveralQueries);

}  // namespace
}  // namespace rl::test

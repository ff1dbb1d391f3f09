// Lanes part at every proceed, and must meet again before each subgroup operation.
#include "queries/staircase.h"

namespace rl::test {
namespace {

class QuerySubgroups : public Staircase {
 protected:
  // In a workgroup of 16, from the ballot of any eight invocations.
  int ballot(int ofEight) const { return lanes_ == 8 ? ofEight : ofEight * 0x101; }

  int lanes_ = std::min<int>(Rig(GetParam(), 1).device().subgroupSize(), 16);
};

TEST_P(QuerySubgroups, AreWholeBeforeAndAfterALoop) {
  for (int size : {16, 13})
    check(
        R"(void main() {
      rayQueryEXT q;
      uint leader = subgroupMin(gl_LocalInvocationIndex);
      start(q, lane);
      acceptAll(q);
      emit(leader);
      emit(gl_SubgroupInvocationID);
      emit(subgroupBallot(true).x);
      emit(subgroupShuffle(gl_LocalInvocationIndex, 2u));
      emit(subgroupMin(reach(q)));
    })",
        [&](int id) {
          int leader = id / lanes_ * lanes_, last = std::min(size - leader, lanes_) - 1;
          return row(leader, id % lanes_, bitsUpTo(last), leader + 2, 8 - std::min(last, 7));
        },
        size);
}

TEST_P(QuerySubgroups, HoldTheLanesOfOneIteration) {
  check(R"(void main() {
    rayQueryEXT q;
    start(q, lane);
    while (rayQueryProceedEXT(q)) emit(subgroupBallot(true).x);
    emit(subgroupAdd(1u));
  })",
        [&](int id) {
          Row ballots;
          for (int iteration = 0; iteration <= id % 8; ++iteration)
            ballots.push_back(ballot(0xff << iteration & 0xff));
          ballots.push_back(lanes_);
          return ballots;
        });
}

TEST_P(QuerySubgroups, MeetAfterABranchThatOnlySomeTrace) {
  check(R"(void main() {
    rayQueryEXT q;
    if (lane % 2u == 1u) {
      start(q, lane);
      acceptAll(q);
      emit(subgroupBallot(true).x);
    } else {
      emit(subgroupBallot(true).x);
    }
    emit(subgroupInclusiveAdd(status(q)));
  })",
        [&](int id) { return row(ballot(id % 2 ? 0xaa : 0x55), (id % lanes_ + 1) / 2); });
}

TEST_P(QuerySubgroups, MeetInEachIterationOfAnOuterLoop) {
  check(R"(void main() {
    rayQueryEXT q;
    [[dont_unroll]] for (uint i = 0u; i < 2u + lane / 4u; ++i) {
      emit(subgroupBallot(true).x);
      if (lane == i) continue;
      start(q, 7u - lane);
      acceptAll(q);
      emit(subgroupBallot(true).x);
    }
  })",
        [&](int id) {
          Row ballots;
          for (int i = 0; i < 2 + id % 8 / 4; ++i) {
            int looping = i < 2 ? 0xff : 0xf0;
            ballots.push_back(ballot(looping));
            if (id % 8 != i) ballots.push_back(ballot(looping & ~(1 << i)));
          }
          return ballots;
        });
}

TEST_P(QuerySubgroups, LeaveALoopInTheirOwnIteration) {
  check(R"(void main() {
    rayQueryEXT q;
    start(q, 7u);
    for (uint i = 0u; rayQueryProceedEXT(q); ++i) {
      if (i == lane / 2u) {
        emit(subgroupBallot(true).x);
        break;
      }
    }
    emit(subgroupBallot(true).x);
  })",
        [&](int id) { return row(ballot(3 << (id % 8 & 6)), ballot(0xff)); });
}

TEST_P(QuerySubgroups, DoNotWaitForLanesThatReturned) {
  check(R"(void main() {
    rayQueryEXT q;
    start(q, lane);
    while (rayQueryProceedEXT(q)) if (candidate(q) == 5u) return;
    emit(subgroupBallot(true).x);
  })",
        [&](int id) { return id % 8 < 5 ? row(ballot(0x1f)) : row(); });
}

TEST_P(QuerySubgroups, StayTheSameAcrossABarrier) {
  check(
      R"(void main() {
    rayQueryEXT q;
    start(q, lane);
    uint seen = rayQueryProceedEXT(q) ? 1u << candidate(q) : 0u;
    barrier();
    emit(subgroupShuffleXor(gl_LocalInvocationIndex, 7u));
    seen += rest(q);
    barrier();
    emit(subgroupShuffleXor(seen, 1u));
  })",
      [&](int id) { return row(id ^ 7, bitsUpTo(id % 8 ^ 1)); }, 64);
}

RL_ON_EACH_TARGET(QuerySubgroups);

}  // namespace
}  // namespace rl::test

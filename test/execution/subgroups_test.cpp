// Subgroup operations.
#include <cmath>

#include "execution/execution.h"

namespace rl::test {
namespace {

bool takesPart(uint32_t id) { return hash(id) % 3 != 0; }

class Subgroups : public Execution {
 protected:
  uint32_t laneOf(uint32_t id) const { return id % grid_.workgroupSize % lanes_; }

  // The IDs of the invocations in the subgroup of `id` that are `active`.
  Words peersOf(
      uint32_t id, const std::function<bool(uint32_t)>& active = [](uint32_t) { return true; }) const {
    Words peers;
    for (uint32_t other = id - laneOf(id); other < id - laneOf(id) + lanes_; ++other)
      if (other / grid_.workgroupSize == id / grid_.workgroupSize && active(other)) peers.push_back(other);
    return peers;
  }

  uint32_t ballotOf(const Words& peers) const {
    uint32_t mask = 0;
    for (uint32_t peer : peers) mask |= 1u << laneOf(peer);
    return mask;
  }

  // Runs `body` in the invocations that take part.
  void checkDivergent(const std::string& body,
                      const std::function<Words(uint32_t id, const Words& peers)>& expected) {
    expectEach(run("void main() { if (hash(id) % 3 != 0) {" + body + "} }", grid_),
               [&](uint32_t id) { return takesPart(id) ? expected(id, peersOf(id, takesPart)) : Words{}; });
  }

  template <class T>
  struct Scan {
    const char* name;
    T identity;
    T (*combine)(T, T);
  };

  template <class T>
  void checkScans(const std::string& value, T (*valueOf)(uint32_t), const std::vector<Scan<T>>& scans) {
    std::string body;
    for (const Scan<T>& scan : scans)
      body += substitute(
          "emit(subgroupOP(VALUE)); emit(subgroupInclusiveOP(VALUE)); emit(subgroupExclusiveOP(VALUE));"
          "emit(subgroupClusteredOP(VALUE, 1)); emit(subgroupClusteredOP(VALUE, 4));",
          "OP", scan.name);
    checkDivergent(substitute(body, "VALUE", value), [&](uint32_t id, const Words& peers) {
      Words words;
      uint32_t lane = laneOf(id), quad = lane / 4 * 4;
      for (const Scan<T>& scan : scans) {
        for (auto [begin, end] :
             {std::pair{0u, lanes_}, {0, lane + 1}, {0, lane}, {lane, lane + 1}, {quad, quad + 4}}) {
          T result = scan.identity;
          for (uint32_t peer : peers)
            if (laneOf(peer) >= begin && laneOf(peer) < end) result = scan.combine(result, valueOf(peer));
          words.push_back(std::is_same_v<T, float> ? bitsOf(result) : uint32_t(result));
        }
      }
      return words;
    });
  }

  const uint32_t lanes_ = rig_.device().subgroupSize();
  const Grid grid_{lanes_ * 7 / 2, 5};  // each workgroup ends with half a subgroup
};

RL_ON_EACH_TARGET(Subgroups);

#define COMBINE(...) [](auto a, auto b) -> decltype(a) { return __VA_ARGS__; }

TEST_P(Subgroups, BuiltIns) {
  EXPECT_EQ(lanes_, GetParam() == Target::Ptx ? 32 : 8);
  auto emitted = run(R"(void main() {
    emit(uvec4(gl_SubgroupSize, gl_NumSubgroups, gl_SubgroupID, gl_SubgroupInvocationID));
    emit(gl_SubgroupEqMask);
    emit(uvec4(gl_SubgroupLtMask.x, gl_SubgroupLeMask.x, gl_SubgroupGtMask.x, gl_SubgroupGeMask.x));
  })",
                     grid_);
  expectEach(emitted, [&](uint32_t id) {
    uint32_t bit = 1u << laneOf(id), all = ~0u >> (32 - lanes_);
    return Words{lanes_,
                 4,
                 id % grid_.workgroupSize / lanes_,
                 laneOf(id),
                 bit,
                 0,
                 0,
                 0,
                 bit - 1,
                 2 * bit - 1,
                 all & -(2 * bit),
                 all & -bit};
  });
}

TEST_P(Subgroups, Votes) {
  checkDivergent(R"(
    emit(subgroupElect()); emit(subgroupAll(id % 16 != 1)); emit(subgroupAny(id % 16 == 1));
    emit(subgroupAllEqual(vec2(1, id / 10))); emit(subgroupAll(hash(id) % 3 != 0));)",
                 [](uint32_t id, const Words& peers) {
                   bool any = std::ranges::any_of(peers, [](uint32_t peer) { return peer % 16 == 1; });
                   return Words{id == peers[0], !any, any, peers[0] / 10 == peers.back() / 10, 1};
                 });
}

TEST_P(Subgroups, Ballots) {
  checkDivergent(R"(
    uvec4 all = subgroupBallot(true), odd = subgroupBallot(id % 2 == 1);
    emit(odd); emit(subgroupInverseBallot(odd)); emit(subgroupBallotBitExtract(all, 3));
    emit(uvec3(subgroupBallotBitCount(all), subgroupBallotInclusiveBitCount(all), subgroupBallotExclusiveBitCount(all)));
    emit(uvec3(subgroupBallotFindLSB(all), subgroupBallotFindMSB(all), subgroupBroadcastFirst(id)));)",
                 [&](uint32_t id, const Words& peers) {
                   uint32_t all = ballotOf(peers), rank = std::ranges::find(peers, id) - peers.begin();
                   return Words{all & 0xaaaaaaaa,
                                0,
                                0,
                                0,
                                id % 2,
                                all >> 3 & 1,
                                uint32_t(peers.size()),
                                rank + 1,
                                rank,
                                laneOf(peers[0]),
                                laneOf(peers.back()),
                                peers[0]};
                 });
}

TEST_P(Subgroups, ShufflesAndQuads) {
  auto emitted = run(R"(void main() {
    uint lane = gl_SubgroupInvocationID, up = subgroupShuffleUp(id, 2), down = subgroupShuffleDown(id, 3);
    emit(uvec4(subgroupBroadcast(id, 5), subgroupShuffle(id, hash(id) % gl_SubgroupSize),
               subgroupShuffleXor(id, 6), lane < 2 ? 0 : up));
    emit(lane + 3 >= gl_SubgroupSize ? 0 : down);
    emit(uvec4(subgroupQuadBroadcast(id, 2), subgroupQuadSwapHorizontal(id), subgroupQuadSwapVertical(id),
               subgroupQuadSwapDiagonal(id)));
    emit(uint(subgroupShuffleXor(double(id), 1))); emit(uint(subgroupShuffleXor(uint8_t(id), 1)));
    emit(subgroupShuffleXor(id % 3 == 0, 1)); emit(subgroupShuffleXor(vec2(1, id), 1).y);
  })",
                     {3 * lanes_, 2});
  expectEach(emitted, [&](uint32_t id) {
    uint32_t lane = id % lanes_, first = id - lane;
    return Words{first + 5,
                 first + hash(id) % lanes_,
                 id ^ 6,
                 lane < 2 ? 0 : id - 2,
                 lane + 3 >= lanes_ ? 0 : id + 3,
                 id / 4 * 4 + 2,
                 id ^ 1,
                 id ^ 2,
                 id ^ 3,
                 id ^ 1,
                 id ^ 1,
                 (id ^ 1) % 3 == 0,
                 bitsOf(id ^ 1)};
  });
}

TEST_P(Subgroups, UnsignedScans) {
  checkScans<uint32_t>("hash(id)", hash,
                       {{"Add", 0, COMBINE(a + b)},
                        {"Mul", 1, COMBINE(a * b)},
                        {"Min", ~0u, COMBINE(std::min(a, b))},
                        {"Max", 0, COMBINE(std::max(a, b))},
                        {"And", ~0u, COMBINE(a & b)},
                        {"Or", 0, COMBINE(a | b)},
                        {"Xor", 0, COMBINE(a ^ b)}});
}

TEST_P(Subgroups, SignedFloatAndBooleanScans) {
  checkScans<int32_t>(
      "int(hash(id))", [](uint32_t id) { return int32_t(hash(id)); },
      {{"Min", INT32_MAX, COMBINE(std::min(a, b))}, {"Max", INT32_MIN, COMBINE(std::max(a, b))}});
  // Sums and products of these are exact in any order.
  checkScans<float>("float(id % 3) * 1.5 - 1", [](uint32_t id) { return float(id % 3) * 1.5f - 1; },
                    {{"Add", 0, COMBINE(a + b)},
                     {"Mul", 1, COMBINE(a * b)},
                     {"Min", INFINITY, COMBINE(std::min(a, b))},
                     {"Max", -INFINITY, COMBINE(std::max(a, b))}});
  checkScans<bool>(
      "id % 5 < 3", [](uint32_t id) { return id % 5 < 3; },
      {{"And", true, COMBINE(a && b)}, {"Or", false, COMBINE(a || b)}, {"Xor", false, COMBINE(a != b)}});
}

TEST_P(Subgroups, ReductionsOfConstantsAndOfOtherWidths) {
  checkDivergent(R"(
    emit(subgroupAdd(3)); emit(uint(subgroupAdd(uint64_t(id) << 31) >> 31)); emit(uint(subgroupAdd(uint8_t(id))));
    emit(uint(subgroupMax(double(id))));)",
                 [](uint32_t, const Words& peers) {
                   uint32_t sum = 0;
                   for (uint32_t peer : peers) sum += peer;
                   return Words{3 * uint32_t(peers.size()), sum, sum % 256, peers.back()};
                 });
}

TEST_P(Subgroups, BothArmsOfABranchAndItsMerge) {
  auto emitted = run(R"(void main() {
    uint mask;
    if (hash(id) % 3 != 0) mask = subgroupBallot(true).x; else mask = subgroupBallot(true).x;
    emit(mask); emit(subgroupBallot(true).x);
    if (id % 5 == 0) return;
    emit(subgroupBallot(true).x);
  })",
                     grid_);
  expectEach(emitted, [&](uint32_t id) {
    Words words{ballotOf(peersOf(id, [&](uint32_t peer) { return takesPart(peer) == takesPart(id); })),
                ballotOf(peersOf(id))};
    if (id % 5 != 0) words.push_back(ballotOf(peersOf(id, [](uint32_t peer) { return peer % 5 != 0; })));
    return words;
  });
}

TEST_P(Subgroups, EachIterationHasTheLanesThatRemain) {
  auto emitted = run(R"(void main() {
    for (uint i = 0; i < hash(id) % 5; ++i) {
      if ((id + i) % 3 == 0) continue;
      emit(subgroupBallot(true).x);
    }
    emit(subgroupBallot(true).x);
  })",
                     grid_);
  expectEach(emitted, [&](uint32_t id) {
    Words words;
    for (uint32_t i = 0; i < 5; ++i) {
      auto reaches = [&](uint32_t peer) { return i < hash(peer) % 5 && (peer + i) % 3 != 0; };
      if (reaches(id)) words.push_back(ballotOf(peersOf(id, reaches)));
    }
    words.push_back(ballotOf(peersOf(id)));
    return words;
  });
}

TEST_P(Subgroups, ABlockThatLeavesALoopHasOnlyTheLanesOfItsIteration) {
  for (const char* exit : {"break", "return"}) {
    auto emitted = run(substitute(R"(
      void serve(uint key) {
        for (;;) {
          if (subgroupBroadcastFirst(key) == key) {
            emit(subgroupBallot(true).x);
            EXIT;
          }
        }
      }
      void main() { serve(hash(id) % 3); emit(subgroupBallot(true).x); })",
                                  "EXIT", exit),
                       grid_);
    expectEach(emitted, [&](uint32_t id) {
      return Words{ballotOf(peersOf(id, [&](uint32_t peer) { return hash(peer) % 3 == hash(id) % 3; })),
                   ballotOf(peersOf(id))};
    });
  }
}

TEST_P(Subgroups, ABranchThatDecidesALoopsTestHasOnlyTheLanesOfItsIteration) {
  auto emitted = run(R"(
    void main() {
      uint turn = 0;
      bool isMine;
      do {
        isMine = id % 4 == turn++;
        if (isMine) emit(subgroupAdd(1u));
      } while (!isMine);
      bool isDone = false;
      while (!isDone)
        if (subgroupBroadcastFirst(id % 2) == id % 2) { emit(subgroupAdd(1u)); isDone = true; }
    })",
                     {.workgroupSize = 64});
  uint32_t size = rig_.device().subgroupSize();
  expectEach(emitted, [&](uint32_t) { return Words{size / 4, size / 2}; });
}

TEST_P(Subgroups, AResultIsKeptAfterItsLaneLeavesTheLoop) {
  auto emitted = run(R"(void main() {
    uint count, i = 0;
    do count = subgroupAdd(1); while (i++ < hash(id) % 4);
    emit(count);
  })",
                     grid_);
  expectEach(emitted, [&](uint32_t id) {
    return Words{uint32_t(peersOf(id, [&](uint32_t peer) { return hash(peer) % 4 >= hash(id) % 4; }).size())};
  });
}

TEST_P(Subgroups, StayTogetherAcrossBarriers) {
  auto emitted = run(R"(
    shared uint partial[4];
    void main() {
      uint sum = subgroupAdd(hash(id));
      if (subgroupElect()) partial[gl_SubgroupID] = sum;
      barrier();
      emit(subgroupAdd(gl_SubgroupInvocationID < gl_NumSubgroups ? partial[gl_SubgroupInvocationID] : 0));
      barrier();
      emit(subgroupMin(id));
    })",
                     grid_);
  expectEach(emitted, [&](uint32_t id) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < grid_.workgroupSize; ++i) sum += hash(id - id % grid_.workgroupSize + i);
    return Words{sum, peersOf(id)[0]};
  });
}

TEST_P(Subgroups, ASubgroupBarrierOrdersWorkgroupMemory) {
  auto emitted = run(R"(
    shared uint slots[gl_WorkGroupSize.x];
    void main() {
      slots[gl_LocalInvocationIndex] = hash(id);
      subgroupBarrier();
      emit(slots[gl_LocalInvocationIndex ^ 3]);
    })",
                     grid_);
  expectEach(emitted, [&](uint32_t id) { return Words{hash(id ^ 3)}; });
}

TEST_P(Subgroups, WorkgroupsSmallerThanASubgroupDoNotShareOne) {
  expectEach(run("void main() { emit(subgroupAdd(id)); }", {3, 9}),
             [](uint32_t id) { return Words{id / 3 * 9 + 3}; });
}

}  // namespace
}  // namespace rl::test

// Control flow and private memory. Most programs are both GLSL and C++, and the C++ says what to expect.
#include "execution/execution.h"

namespace rl::test {
namespace {

using uint = uint32_t;

struct Invocation {
  void emit(uint word) { emitted.push_back(word); }

  uint id;
  uint pushed;
  Words emitted;
};

class Control : public Execution {
 protected:
  // `pushed` is the same in every lane, and unknown to the compiler.
  template <class Program>
  void check(const char* text) {
    constexpr uint kPushed = 3;
    rig_.push(kPushed);
    expectEach(run(std::string("layout(push_constant) uniform Push { uint pushed; };") + text, {37, 5}),
               [&](uint id) {
                 Program program{{id, kPushed, {}}};
                 program.main();
                 return program.emitted;
               });
  }
};

RL_ON_EACH_TARGET(Control);

#define TEST_PROGRAM(Name, ...) \
  struct Name : Invocation {    \
    __VA_ARGS__                 \
  };                            \
  TEST_P(Control, Name) { check<Name>(#__VA_ARGS__); }

// clang-format off
TEST_PROGRAM(NestedBranches,
  void main() {
    uint x = hash(id), y = 1u;
    if (x % 2u == 0u) {
      if (pushed > 2u) y = 5u; else y = 6u;
      if (x % 3u == 0u) { emit(y); y += x; }
    } else if (x % 5u < 2u) {
      y = pushed;
    } else if (pushed == 0u) {
      emit(99u);
    }
    emit(y);
  })

TEST_PROGRAM(ShortCircuitsSkipSideEffects,
  bool noisy(uint x) { emit(x); return hash(id + x) % 2u == 0u; }
  void main() {
    if ((noisy(1u) && noisy(2u)) || (noisy(3u) && !noisy(4u))) emit(5u);
    emit(noisy(6u) ? (noisy(7u) ? 8u : 9u) : 10u);
  })

TEST_PROGRAM(ACounterIsReadAfterEachLaneLeavesItsLoop,
  void main() {
    uint i = 0u, square = 0u;
    for (; i < 20u; ++i) {
      square = i * i + pushed;
      if (hash(id * 32u + i) % 6u == 0u) break;
    }
    emit(i);
    emit(square);
  })

TEST_PROGRAM(NestedLoopsWithEveryExit,
  void main() {
    uint sum = 0u;
    for (uint i = 0u; i < id % 7u; ++i) {
      if (hash(id + i) % 4u == 0u) continue;
      uint j = 0u;
      do {
        uint roll = hash(id * 64u + i * 8u + j) % 16u;
        if (roll == 0u) { emit(sum); return; }
        if (roll < 3u) break;
        if (roll < 6u) continue;
        sum = sum * 3u + roll;
      } while (++j < pushed + i);
      emit(j);
    }
    emit(sum);
  })

TEST_PROGRAM(AUniformLoopInsideADivergentBranch,
  void main() {
    uint a = 0u, b = 1u;
    if (id % 3u != 0u)
      for (uint i = 0u; i < 2u * pushed; ++i) { uint next = a + b; a = b; b = next; }
    emit(a);
    emit(b);
  })

TEST_PROGRAM(LoopVariablesThatSwap,
  void main() {
    uint a = id, b = 1000u, c = pushed;
    for (uint n = hash(id) % 9u; n != 0u; --n) { uint t = a; a = b; b = c; c = t; }
    emit(a); emit(b); emit(c);
  })

TEST_PROGRAM(SwitchesFallThrough,
  void main() {
    uint x = 0u;
    for (uint i = 0u; i < 6u; ++i) {
      switch (hash(id * 8u + i) % 9u) {
        case 0u: x += 1u;
        case 1u: x *= 3u; break;
        case 2u: continue;
        default: x ^= 0x55u;
        case 5u: case 6u: if (x % 2u == 0u) break; x += 100u; break;
        case 7u: emit(x); return;
      }
      switch (pushed + i) { case 3u: x += 7u; break; case 5u: emit(x); break; default: break; }
    }
    emit(x);
  })

TEST_PROGRAM(EachCaseChangesFewOfManyVariables,
  void main() {
    uint a = id, b = 2u, c = pushed, d = 4u;
    for (uint i = 0u; i < 9u; ++i) {
      switch (hash(id + i) % 6u) {
        case 0u: a += b; emit(a); break;
        case 1u: b ^= a; emit(b); break;
        case 2u: emit(i); continue;
        case 3u: while (d % 5u != id % 5u) { d += 1u; emit(d); } break;
        case 4u: if (pushed == i) a = 0u; emit(c); break;
        default: break;
      }
      switch ((pushed + i) % 4u) {
        case 0u: b += 3u; emit(b); break;
        case 1u: emit(d); break;
        case 2u: d = i; emit(a); break;
        default: break;
      }
      c += a;
    }
    emit(a); emit(b); emit(c); emit(d);
  })

TEST_PROGRAM(ASwitchThatIsATable,
  uint lookUp(uint key) {
    switch (key) { case 0u: return 17u; case 1u: return 4u; case 2u: return 90u; case 3u: return 8u;
                   case 4u: return 61u; case 6u: return 2u; default: return 0u; }
  }
  void main() { emit(lookUp(id % 9u)); emit(lookUp(hash(id))); })

TEST_PROGRAM(FunctionsReturnFromInsideLoops,
  uint calls;
  uint search(uint seed) {
    ++calls;
    for (uint i = 0u; i < 8u; ++i)
      for (uint j = 0u; j < i; ++j)
        if (hash(seed + 8u * i + j) % 23u == 0u) return 8u * i + j;
    return 0u;
  }
  void main() {
    calls = 0u;
    uint found = search(id);
    while (found > 20u && calls < 5u) found = search(found * id);
    emit(found);
    emit(calls);
  })

TEST_PROGRAM(FlagsCarriedRoundALoop,
  void main() {
    bool seen = false, odd = id % 2u == 1u;
    for (uint x = id + 1u; x != 1u; x = x % 2u == 0u ? x / 2u : 3u * x + 1u) {
      seen = seen || x == 40u;
      odd = odd != (x % 3u == 0u);
    }
    emit(uint(seen)); emit(uint(odd));
  })

TEST_PROGRAM(APrivateArrayIsSorted,
  void main() {
    uint a[12], count = 1u + id % 12u;
    for (uint i = 0u; i < count; ++i) {
      uint j = i, x = hash(id * 16u + i);
      for (; j > 0u && a[j - 1u] > x; --j) a[j] = a[j - 1u];
      a[j] = x;
    }
    for (uint i = 0u; i < count; ++i) emit(a[i]);
  })

TEST_PROGRAM(PrivateStructuresOfMixedWidths,
  struct Item { uint8_t tag; uint64_t key; uint16_t parts[3]; bool used; };
  Item items[5];
  void main() {
    for (uint i = 0u; i < 5u; ++i) {
      items[i].tag = uint8_t(id + i);
      items[i].key = uint64_t(hash(id + i)) << 20;
      for (uint j = 0u; j < 3u; ++j) items[i].parts[j] = uint16_t(hash(id + 9u * i + j));
      items[i].used = (id + i) % 3u == 0u;
    }
    Item copy = items[id % 5u];
    copy.parts[id % 3u] = uint16_t(7);
    if (id % 2u == 0u) items[hash(id) % 5u] = copy;
    for (uint i = 0u; i < 5u; ++i) {
      uint k = (i + id) % 5u;
      emit(uint(items[k].tag)); emit(uint(items[k].key >> 24)); emit(uint(items[k].parts[i % 3u]));
      emit(uint(items[k].used));
    }
  })

TEST_PROGRAM(ALargePrivateArrayIsCopied,
  struct Table { uint rows[40][25]; };
  void main() {
    Table first, second;
    for (uint i = 0u; i < 1000u; ++i) { first.rows[i / 25u][i % 25u] = i + id; second.rows[i / 25u][i % 25u] = 0u; }
    if (id % 3u != 0u) second = first;
    first.rows[id % 40u][pushed] = 1u;
    emit(second.rows[id % 40u][pushed]);
    emit(first.rows[id % 40u][id % 5u]);
  })

TEST_PROGRAM(APrivateStoreOfOneValueBySomeLanes,
  void main() {
    uint a[8];
    for (uint i = 0u; i < 8u; ++i) a[i] = i;
    if (id % 3u == 0u) a[pushed] = 50u;
    emit(a[pushed]);
    emit(a[pushed + 1u]);
  })
// clang-format on

TEST_P(Control, ParametersAreCopiedInAndOut) {
  auto emitted = run(R"(
    void rotate(inout uint a[3], out uint first, uint step) { first = a[0]; a = uint[](a[1], a[2], a[0] + step); step = 0; }
    void main() {
      uint a[3] = uint[](id, 1, 2), firsts[2] = uint[](8, 9), step = 100;
      if (id % 3 != 0) rotate(a, firsts[id % 2], step);
      emit(uvec3(a[0], a[1], a[2])); emit(uvec3(firsts[0], firsts[1], step));
    })");
  expectEach(emitted, [](uint id) {
    if (id % 3 == 0) return Words{id, 1, 2, 8, 9, 100};
    return Words{1, 2, id + 100, id % 2 == 0 ? id : 8, id % 2 == 1 ? id : 9, 100};
  });
}

TEST_P(Control, VariablesStartAtZeroInEveryInvocation) {
  auto emitted =
      run("uint global[9]; void main() { uint a[70], x; if (id % 2 == 0) x = 5; emit(x);"
          "emit(a[id % 70] + global[id % 9]); for (uint i = 0; i < 70; ++i) a[i] = global[i % 9] = id + 1;"
          "emit(a[hash(id) % 70] + global[hash(id) % 9]); }",
          {20, 40});
  expectEach(emitted, [](uint id) { return Words{id % 2 == 0 ? 5u : 0, 0, 2 * id + 2}; });
}

TEST_P(Control, ConstantTables) {
  auto emitted = run(R"(
    struct Entry { uvec3 v; float f; };
    const Entry kTable[3] = {{uvec3(1, 2, 3), 0.5}, {uvec3(4, 5, 6), 1.5}, {uvec3(7, 8, 9), 2.5}};
    void main() { emit(kTable[id % 3].v[id / 3 % 3]); emit(kTable[id / 2 % 3].f); })");
  expectEach(emitted,
             [](uint id) { return Words{id % 3 * 3 + id / 3 % 3 + 1, bitsOf(float(id / 2 % 3) + 0.5f)}; });
}

// The copies add up to more than an invocation may have.
TEST_P(Control, ALargeTableIsReadInManyPlaces) {
  constexpr uint kEntries = 4096, kPlaces = 80;
  std::string entries, reads;
  for (uint i = 0; i < kEntries; ++i) entries += std::to_string(hash(i)) + "u,";
  for (uint i = 0; i < kPlaces; ++i) reads += "x = next(kTable, x);";
  auto emitted = run("const uint kTable[] = {" + entries + R"(};
    uint next(uint table[4096], uint x) { return table[(x + id) % 4096]; }
    void main() { uint x = 0;)" +
                     reads + "emit(x); }");
  expectEach(emitted, [](uint id) {
    uint x = 0;
    for (uint i = 0; i < kPlaces; ++i) x = hash((x + id) % kEntries);
    return Words{x};
  });
}

TEST_P(Control, AWildIndexStaysInItsOwnArray) {
  auto emitted = run(R"(void main() {
    uint before[4] = uint[](1, 2, 3, 4), a[4] = uint[](id, id, id, id), after[4] = uint[](5, 6, 7, 8);
    before[id % 4] += 10; after[id % 4] += 10;
    uint wild = id % 2 == 0 ? hash(id) : id - 8;
    a[wild] = id;
    emit(a[wild + 1]);
    for (uint i = 0; i < 4; ++i) emit(before[i] + after[i] - (i == id % 4 ? 20 : 0));
  })");
  expectEach(emitted, [](uint id) { return Words{id, 6, 8, 10, 12}; });
}

TEST_P(Control, SpecialisationConstants) {
  const char* shader = R"(
    layout(constant_id = 0) const uint kCount = 2;
    layout(constant_id = 1) const bool kNegate = false;
    layout(constant_id = 2) const float kScale = 1.5;
    layout(constant_id = 3) const int64_t kWide = 1l << 33;
    const uint kSize = kCount * 2 + 1;
    void main() {
      uint a[kSize];
      for (uint i = 0; i < kSize; ++i) a[i] = i * i;
      emit(a[id % kSize]); emit(kNegate ? -kScale : kScale); emit(int(kWide >> 32));
    })";
  expectEach(run(shader), [](uint id) { return Words{id % 5 * (id % 5), bitsOf(1.5f), 2}; });
  expectEach(run(shader, {}, {{0, 5}, {1, 1}, {2, bitsOf(4)}, {3, uint64_t{7} << 32}}),
             [](uint id) { return Words{id % 11 * (id % 11), bitsOf(-4), 7}; });
}

}  // namespace
}  // namespace rl::test

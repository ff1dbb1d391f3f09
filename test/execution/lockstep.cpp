#include "execution/lockstep.h"

#include <random>

#include "execution/execution.h"

namespace rl::test {
namespace {

constexpr uint32_t kSize = kLockstepWorkgroupSize;

// The first half start out the same in all lanes and are given only each other's values. Only control flow
// can make them differ, which is the hard case for the analysis of divergence.
constexpr uint32_t kVariables = 6;
constexpr uint32_t kElements = 4;
constexpr uint32_t kMaxDepth = 4;

using Mask = uint32_t;
using Lanes = std::array<uint32_t, kSize>;

template <class Function>
Lanes eachLane(Function function) {
  Lanes lanes;
  for (uint32_t lane = 0; lane < kSize; ++lane) lanes[lane] = function(lane);
  return lanes;
}

struct Workgroup {
  bool isActive(uint32_t lane) const { return (active >> lane & 1) != 0; }

  Mask where(const Lanes& values, uint32_t wanted) const {
    Mask mask = 0;
    for (uint32_t lane = 0; lane < kSize; ++lane) mask |= Mask{values[lane] == wanted} << lane;
    return mask & active;
  }

  void assign(Lanes& target, const Lanes& values) const {
    target = eachLane([&](uint32_t lane) { return isActive(lane) ? values[lane] : target[lane]; });
  }

  uint32_t subgroupSize;
  std::array<Lanes, kVariables> variables{};
  std::array<Lanes, kElements> array{};
  std::array<Lanes, kMaxDepth> counters{};
  Lanes stored{};
  Mask active = (1 << kSize) - 1;
  Mask broken = 0, continued = 0;  // of the innermost loop
};

template <class Result>
struct Code {
  std::string text;
  std::function<Result(Workgroup&)> run;
};

using Expression = Code<Lanes>;
using Statement = Code<void>;

Expression constant(uint32_t value) {
  return {text(value, 'u'), [=](Workgroup&) { return eachLane([&](uint32_t) { return value; }); }};
}

template <class Function>
Expression combine(std::string glsl, const Expression& a, const Expression& b, Function function) {
  return {std::move(glsl), [=](Workgroup& group) {
            Lanes x = a.run(group), y = b.run(group);
            return eachLane([&](uint32_t lane) -> uint32_t { return function(x[lane], y[lane]); });
          }};
}

Expression roll(const Expression& seed, uint32_t sides) {
  return combine(text("(hash(", seed.text, ") % ", sides, "u)"), seed, constant(sides),
                 [](uint32_t x, uint32_t y) { return hash(x) % y; });
}

// `fold` meets the active lanes of each subgroup in order.
Expression acrossSubgroup(std::string glsl, const Expression& value,
                          uint32_t (*fold)(uint32_t soFar, uint32_t next, uint32_t lane)) {
  return {std::move(glsl), [=](Workgroup& group) {
            Lanes values = value.run(group), results{};
            uint32_t size = group.subgroupSize;
            for (uint32_t lane = 0; lane < kSize; ++lane)
              if (group.isActive(lane))
                results[lane / size] = fold(results[lane / size], values[lane], lane % size);
            return eachLane([&](uint32_t lane) { return results[lane / size]; });
          }};
}

Statement sequence(const Statement& first, const Statement& second) {
  return {first.text + second.text, [=](Workgroup& group) {
            first.run(group);
            second.run(group);
          }};
}

// Runs `arms[i]` for the lanes whose selector is i.
Statement choice(std::string glsl, const Expression& selector, const std::vector<Statement>& arms) {
  return {std::move(glsl), [=](Workgroup& group) {
            Lanes values = selector.run(group);
            Mask before = group.active, after = 0;
            for (uint32_t i = 0; i < arms.size(); ++i) {
              group.active = before;
              group.active = group.where(values, i);
              if (group.active != 0) arms[i].run(group);
              after |= group.active;
            }
            group.active = after;
          }};
}

const Statement kNothing{"", [](Workgroup&) {}};

const Statement kExchange{"exchange();\n", [](Workgroup& group) {
                            Lanes& last = group.variables.back();
                            std::ranges::rotate(last, last.begin() + 7);
                          }};

class Generator {
 public:
  Generator(uint32_t seed, bool subgroups) : random_(seed), subgroups_(subgroups) {}

  // A function, and the statement that calls it.
  Statement function(const std::string& name, std::string& definitions) {
    Statement body = block({});
    definitions += text("void ", name, "() {\n", body.text, "}\n");
    return {name + "();\n", [=](Workgroup& group) {
              Mask callers = group.active;
              body.run(group);
              group.active = callers;
            }};
  }

 private:
  struct Scope {
    uint32_t depth = 0, loops = 0;
    bool canBreak = false;
  };

  uint32_t below(uint32_t limit) { return random_() % limit; }

  Expression leaf(Scope scope, bool uniform) {
    if (below(6) == 0) return constant(below(100));
    if (scope.loops > 0 && below(3) == 0) {
      uint32_t loop = below(scope.loops);
      return {text('i', loop), [=](Workgroup& group) { return group.counters[loop]; }};
    }
    uint32_t index = below(uniform ? kVariables / 2 : kVariables);
    return {text('v', index), [=](Workgroup& group) { return group.variables[index]; }};
  }

  Expression expression(Scope scope, bool uniform) {
    Expression a = leaf(scope, uniform), b = leaf(scope, uniform);
    switch (below(subgroups_ ? 10 : 7)) {
      case 0:
        return a;
      case 1:
        return combine(text("min(", a.text, ", ", b.text, ')'), a, b,
                       [](auto x, auto y) { return std::min(x, y); });
      case 2:
        return combine(text("(", a.text, " / (", b.text, " % 8u + 1u))"), a, b,
                       [](auto x, auto y) { return x / (y % 8 + 1); });
      case 3:
        return {text("array[", a.text, " % ", kElements, ']'), [=](Workgroup& group) {
                  Lanes index = a.run(group);
                  return eachLane([&](uint32_t lane) { return group.array[index[lane] % kElements][lane]; });
                }};
      case 7:
        return acrossSubgroup(text("subgroupAdd(", a.text, ')'), a,
                              [](auto sum, auto x, auto) { return sum + x; });
      case 8:
      case 9:
        return acrossSubgroup(text("subgroupBallot(", a.text, " % 4u != 0u).x"), a,
                              [](auto mask, auto x, auto lane) { return mask | Mask{x % 4 != 0} << lane; });
      default:
        return combine(text('(', a.text, " * 5u + ", b.text, ')'), a, b,
                       [](auto x, auto y) { return x * 5 + y; });
    }
  }

  Expression selector(Scope scope, uint32_t sides) { return roll(expression(scope, below(2) == 0), sides); }

  Statement assignment(Scope scope) {
    uint32_t index = below(kVariables);
    Expression value = expression(scope, index < kVariables / 2);
    uint32_t keeps = below(4) != 0;
    return {text('v', index, " = v", index, " * ", 3 * keeps, "u + ", value.text, ";\n"),
            [=](Workgroup& group) {
              Lanes values = value.run(group), &target = group.variables[index];
              group.assign(target,
                           eachLane([&](uint32_t lane) { return target[lane] * 3 * keeps + values[lane]; }));
            }};
  }

  Statement elementStore(Scope scope) {
    Expression index = selector(scope, kElements), value = expression(scope, false);
    return {text("array[", index.text, "] = ", value.text, ";\n"), [=](Workgroup& group) {
              Lanes indices = index.run(group), values = value.run(group);
              for (uint32_t lane = 0; lane < kSize; ++lane)
                if (group.isActive(lane)) group.array[indices[lane]][lane] = values[lane];
            }};
  }

  Statement bufferStore(Scope scope) {
    Expression value = expression(scope, below(2) == 0);
    return {text("stored[id] = stored[id] * 3u + ", value.text, ";\n"), [=](Workgroup& group) {
              Lanes values = value.run(group);
              group.assign(group.stored,
                           eachLane([&](uint32_t lane) { return group.stored[lane] * 3 + values[lane]; }));
            }};
  }

  Statement jump(Scope scope) {
    uint32_t kind = below(7);
    if (kind < 3 && scope.canBreak)
      return {"break;\n", [](Workgroup& group) { group.broken |= std::exchange(group.active, 0); }};
    if (kind < 6 && scope.loops > 0)
      return {"continue;\n", [](Workgroup& group) { group.continued |= std::exchange(group.active, 0); }};
    return {"return;\n", [](Workgroup& group) { group.active = 0; }};
  }

  Statement exit(Scope scope) {
    Expression which = selector(scope, 3);
    Statement before = below(2) == 0 ? statement(scope) : kNothing;
    Statement arm = sequence(before, jump(scope));
    return choice(text("if (", which.text, " == 0u) {\n", arm.text, "}\n"), which, {arm, kNothing, kNothing});
  }

  Statement branch(Scope scope) {
    Expression which = selector(scope, 2);
    std::vector arms{block(scope), below(2) == 0 ? block(scope) : kNothing};
    return choice(text("if (", which.text, " == 0u) {\n", arms[0].text, "} else {\n", arms[1].text, "}\n"),
                  which, arms);
  }

  Statement cases(Scope scope) {
    scope.canBreak = false;
    Expression which = selector(scope, 3);
    std::vector arms{block(scope), block(scope), block(scope)};
    return choice(text("switch (", which.text, ") {\ncase 0u:\n", arms[0].text, "break;\ncase 1u:\n",
                       arms[1].text, "break;\ndefault:\n", arms[2].text, "}\n"),
                  which, arms);
  }

  Statement loop(Scope scope) {
    uint32_t index = scope.loops;
    Expression limit = below(3) == 0 ? constant(3) : selector(scope, 5);
    Statement body = block({scope.depth, index + 1, true});
    return {text("for (uint i", index, " = 0u; i", index, " < ", limit.text, "; ++i", index, ") {\n",
                 body.text, "}\n"),
            [=](Workgroup& group) {
              Mask outerBroken = std::exchange(group.broken, 0),
                   outerContinued = std::exchange(group.continued, 0);
              for (uint32_t i = 0; group.active != 0; ++i) {
                group.counters[index].fill(i);
                Lanes limits = limit.run(group);
                Mask done = group.where(eachLane([&](uint32_t lane) { return i >= limits[lane]; }), 1);
                group.broken |= done;
                group.active &= ~done;
                body.run(group);
                group.active |= std::exchange(group.continued, 0);
              }
              group.active = std::exchange(group.broken, outerBroken);
              group.continued = outerContinued;
            }};
  }

  Statement statement(Scope scope) {
    using Maker = Statement (Generator::*)(Scope);
    constexpr Maker kMakers[] = {&Generator::assignment,  &Generator::assignment, &Generator::elementStore,
                                 &Generator::bufferStore, &Generator::exit,       &Generator::exit,
                                 &Generator::branch,      &Generator::loop,       &Generator::loop,
                                 &Generator::cases};
    constexpr uint32_t kPlain = 4;
    ++scope.depth;
    return (this->*kMakers[below(scope.depth < kMaxDepth ? std::size(kMakers) : kPlain)])(scope);
  }

  Statement block(Scope scope) {
    Statement all = statement(scope);
    for (uint32_t more = below(3); more > 0; --more) all = sequence(all, statement(scope));
    return all;
  }

  std::mt19937 random_;
  bool subgroups_;
};

constexpr const char* kDeclarations = R"(
layout(push_constant) uniform Push { uint pushed; };
layout(binding = 0) buffer Stored { uint stored[]; };
shared uint ring[20];
uint v0, v1, v2, v3, v4, v5, array[4];
void exchange() { ring[id % 20] = v5; barrier(); v5 = ring[(id + 7) % 20]; barrier(); }
)";

constexpr const char* kMain = R"(void main() {
v0 = pushed; v1 = pushed + 1; v2 = pushed + 2; v3 = id; v4 = id / 3; v5 = hash(id); array = uint[](0, 0, 0, 0);
for (uint pass = 0; pass < 2 + pushed % 2; ++pass) {
BODY}
emit(uvec3(v0, v1, v2)); emit(uvec3(v3, v4, v5)); emit(uvec4(array[0], array[1], array[2], array[3])); emit(stored[id]);
})";

// Does what kMain does.
void interpretMain(const Statement& body, uint32_t firstId, const LockstepOptions& options,
                   std::vector<Words>& emitted) {
  uint32_t pushed = options.pushed;
  Workgroup group{options.subgroupSize};
  for (uint32_t lane = 0, id = firstId; lane < kSize; ++lane, ++id) {
    const uint32_t start[] = {pushed, pushed + 1, pushed + 2, id, id / 3, hash(id)};
    for (uint32_t i = 0; i < kVariables; ++i) group.variables[i][lane] = start[i];
  }
  for (uint32_t pass = 0; pass < 2 + pushed % 2; ++pass) body.run(group);
  for (uint32_t lane = 0; lane < kSize; ++lane) {
    Words& words = emitted.emplace_back();
    for (const Lanes& variable : group.variables) words.push_back(variable[lane]);
    for (const Lanes& element : group.array) words.push_back(element[lane]);
    words.push_back(group.stored[lane]);
  }
}

}  // namespace

LockstepProgram generateLockstepProgram(uint32_t seed, const LockstepOptions& options) {
  LockstepProgram program{kDeclarations};
  Generator generator(seed, options.subgroups);
  Statement body = generator.function("first", program.glsl);
  if (options.barriers) body = sequence(body, kExchange);
  body = sequence(body, generator.function("second", program.glsl));
  program.glsl += substitute(kMain, "BODY", body.text);
  for (uint32_t group = 0; group < options.workgroups; ++group)
    interpretMain(body, group * kSize, options, program.emitted);
  return program;
}

}  // namespace rl::test

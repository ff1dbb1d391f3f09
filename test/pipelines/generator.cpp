#include "pipelines/generator.h"

#include <bit>
#include <memory>
#include <numeric>
#include <random>

namespace rl::test {
namespace {

constexpr uint32_t kShadersPerTable = 2;

enum RayTarget : uint32_t { kNothing, kOpaqueWall, kWall, kBox, kTargets };

constexpr const char* kIntersection =
    "for (uint n = (id + uint(gl_WorldRayOriginEXT.x)) % 3; n > 0; --n) reportIntersectionEXT(1, 0);";

constexpr const char* kDeclarations = R"(
  #define SHOOT(target, record, x, location) \
    traceRayEXT(scene, min(target, 2u), (target + 1) / 2, record, 0, record, vec3(x, 0, 0), 0, up, 9, location)
  struct Words { uint w[4]; uint depth; };
  #define Payload Words
  uint fold(uint sum, uint word) { return sum * 31 + word; }
)";

using Words = std::array<uint32_t, 4>;

struct Payload {
  Words w{};
  uint32_t depth = 0;
};

// One running shader. The names are those in its text.
struct State {
  Payload& p;
  uint32_t id;
  uint32_t originX = 0;
  uint32_t depth = p.depth;
  Words v{id, originX, p.w[0], p.w[1]};  // four variables
  Words a{};                             // an array
  Payload q{}, d{};
};

enum class Flow { Next, Break, Continue, Return, Ignore };

template <class T>
struct Code {
  std::string text;
  std::function<T(State&)> run;
};

using Expression = Code<uint32_t>;
using Statement = Code<Flow>;

Flow invoke(const Statement& shader, Payload& payload, uint32_t id, uint32_t originX = 0) {
  State state{payload, id, originX};
  return shader.run(state);
}

struct Model {
  std::vector<Statement> miss, closestHit, anyHit, callable;

  void shoot(uint32_t target, uint32_t record, Payload& payload, uint32_t id, uint32_t originX) const {
    bool hits = target == kOpaqueWall;
    for (uint32_t n = target == kBox ? (id + originX) % 3 : target == kWall; n > 0; --n)
      hits |= invoke(anyHit[record], payload, id, originX) != Flow::Ignore;
    invoke((hits ? closestHit : miss)[record], payload, id, originX);
  }
};

class Generator {
 public:
  Generator(uint32_t seed, const Model& model) : engine_(seed), model_(model) {}

  // A callable shader may call only those before it.
  Statement shader(Stage stage, uint32_t callables) {
    stage_ = stage;
    callables_ = callables;
    crossesLanes_ = below(4) == 0;
    bool hasRay = stage != Stage::RayGeneration && stage != Stage::Callable;
    Statement body = block(0, false, stage == Stage::RayGeneration ? 6 : 4);
    std::string text = std::string(canTrace() ? "layout(location = 1) rayPayloadEXT Words q;" : "Words q;") +
                       (callables ? "layout(location = 2) callableDataEXT Words d;" : "Words d;") +
                       "\n#define originX " + (hasRay ? "uint(gl_WorldRayOriginEXT.x)" : "0u") + R"(
      void body() {
        uint depth = p.depth, v0 = id, v1 = originX, v2 = p.w[0], v3 = p.w[1], a[4] = {0, 0, 0, 0};
        q.w = a; d.w = a;)" +
                       body.text + R"(
        p.w[0] = fold(fold(fold(fold(p.w[0], v0), v1), v2), v3);
        for (int i = 0; i < 4; ++i) p.w[1] = fold(fold(fold(p.w[1], a[i]), q.w[i]), d.w[i]);
      }
      void main() {)" +
                       (stage == Stage::RayGeneration ? "p = Words(uint[](0, 0, 0, 0), 0); body(); for (int "
                                                        "i = 0; i < 4; ++i) emit(p.w[i] % 999983); }"
                                                      : "body(); }");
    return {text, [body](State& s) {
              if (Flow flow = body.run(s); flow != Flow::Next) return flow;
              auto fold = [](uint32_t sum, uint32_t word) { return sum * 31 + word; };
              s.p.w[0] = std::accumulate(s.v.begin(), s.v.end(), s.p.w[0], fold);
              for (int i = 0; i < 4; ++i) s.p.w[1] = fold(fold(fold(s.p.w[1], s.a[i]), s.q.w[i]), s.d.w[i]);
              return Flow::Next;
            }};
  }

 private:
  uint32_t below(uint32_t limit) { return engine_() % limit; }
  bool canTrace() const { return stage_ != Stage::AnyHit && stage_ != Stage::Callable; }

  Expression constant(uint32_t value) {
    return {std::to_string(value) + "u", [=](State&) { return value; }};
  }

  Code<uint32_t&> variable() {
    uint32_t i = below(4);
    return {"v" + std::to_string(i), [=](State& s) -> uint32_t& { return s.v[i]; }};
  }

  Code<uint32_t&> place() {
    uint32_t kind = below(8);
    if (kind >= 4) return variable();
    Expression index = below(2) ? constant(below(4)) : reduced(read(variable()), 4);
    return {std::array{"a", "p.w", "q.w", "d.w"}[kind] + ("[" + index.text + "]"),
            [=](State& s) -> uint32_t& {
              return (*std::array{&s.a, &s.p.w, &s.q.w, &s.d.w}[kind])[index.run(s)];
            }};
  }

  static Expression read(const Code<uint32_t&>& place) { return {place.text, place.run}; }

  static Expression reduced(const Expression& value, uint32_t limit) {
    return {"(" + value.text + " % " + std::to_string(limit) + "u)",
            [=](State& s) { return value.run(s) % limit; }};
  }

  Expression expression(int depth = 2) {
    switch (below(depth ? 9 : 5)) {
      case 0:
        return constant(below(1000));
      case 1:
        return {"(id + originX)", [](State& s) { return s.id + s.originX; }};
      case 2:
      case 3:
      case 4:
        return read(place());
      default:
        break;
    }
    Expression a = expression(depth - 1), b = expression(depth - 1);
    if (below(2))
      return {"(" + a.text + " * 5u + " + b.text + ")", [=](State& s) { return a.run(s) * 5 + b.run(s); }};
    return {"(" + a.text + " ^ " + b.text + " >> 1)", [=](State& s) { return a.run(s) ^ b.run(s) >> 1; }};
  }

  Expression choice(uint32_t limit) { return reduced(expression(1), limit); }

  Statement assignment() {
    Code<uint32_t&> target = place();
    Expression value = expression();
    // A lane's own share is the one result that does not depend on which lanes run together.
    if (crossesLanes_ && below(3) == 0)
      value.text = "subgroupShuffle(" + value.text + ", gl_SubgroupInvocationID)";
    return {target.text + " += " + value.text + ";", [=](State& s) {
              target.run(s) += value.run(s);
              return Flow::Next;
            }};
  }

  Statement trace() {
    bool forwards = below(3) == 0;
    Expression record = choice(kShadersPerTable), x = choice(16), target = choice(kTargets);
    return {"if (depth < " + std::to_string(GeneratedPipeline::kDepth) + ") {" + (forwards ? "p" : "q") +
                ".depth = depth + 1; SHOOT(" + target.text + ", " + record.text + ", " + x.text +
                (forwards ? ", 0); }" : ", 1); }"),
            [=, &model = model_](State& s) {
              if (s.depth >= GeneratedPipeline::kDepth) return Flow::Next;
              Payload& payload = forwards ? s.p : s.q;
              payload.depth = s.depth + 1;
              model.shoot(target.run(s), record.run(s), payload, s.id, x.run(s));
              return Flow::Next;
            }};
  }

  Statement call() {
    Expression index = choice(callables_);
    return {"executeCallableEXT(" + index.text + ", 2);", [=, &model = model_](State& s) {
              invoke(model.callable[index.run(s)], s.d, s.id);
              return Flow::Next;
            }};
  }

  Statement jump(bool isInLoop) {
    Flow flow = isInLoop && below(4)      ? (below(2) ? Flow::Break : Flow::Continue)
                : stage_ == Stage::AnyHit ? Flow::Ignore
                                          : Flow::Return;
    Expression condition = choice(4);
    return {"if (" + condition.text + " == 1) " +
                std::array{"", "break;", "continue;", "return;", "ignoreIntersectionEXT;"}[size_t(flow)],
            [=](State& s) { return condition.run(s) == 1 ? flow : Flow::Next; }};
  }

  Statement branch(int nesting, bool isInLoop) {
    Expression condition = choice(2);
    Statement yes = block(nesting + 1, isInLoop, 1 + below(3)), no = block(nesting + 1, isInLoop, below(3));
    return {"if (" + condition.text + " == 1) " + yes.text + " else " + no.text,
            [=](State& s) { return (condition.run(s) ? yes : no).run(s); }};
  }

  // Some loops are over the candidates of a query: the wall, the box, both or neither.
  Statement loop(int nesting) {
    Expression count = choice(4);
    std::string head = "{ for (uint n = " + count.text + "; n > 0; --n)";
    if (below(4) == 0) {
      head = "{ rayQueryEXT query; rayQueryInitializeEXT(query, scene, gl_RayFlagsNoOpaqueEXT, " +
             count.text + ", vec3(0), 0, up, 9); while (rayQueryProceedEXT(query))";
      count.run = [mask = count.run](State& s) { return std::popcount(mask(s)); };
    }
    Statement body = block(nesting + 1, true, 2 + below(2));
    return {head + "{ ++v0; " + body.text + "}}", [=](State& s) {
              for (uint32_t n = count.run(s); n > 0; --n) {
                ++s.v[0];
                Flow flow = body.run(s);
                if (flow == Flow::Break) break;
                if (flow == Flow::Return || flow == Flow::Ignore) return flow;
              }
              return Flow::Next;
            }};
  }

  Statement statement(int nesting, bool isInLoop) {
    uint32_t kind = below(nesting < 2 ? 14 : 9);
    if (kind >= 12) return branch(nesting, isInLoop);
    if (kind >= 9) return loop(nesting);
    if (kind < 2 && canTrace()) return trace();
    if (kind == 2 && callables_) return call();
    if (kind == 3 && (nesting || stage_ == Stage::AnyHit)) return jump(isInLoop);
    return assignment();
  }

  Statement block(int nesting, bool isInLoop, uint32_t count) {
    std::vector<Statement> statements;
    std::string text;
    for (uint32_t i = 0; i < count; ++i) {
      bool mustTrace = stage_ == Stage::RayGeneration && nesting == 0 && i == 1;
      text += statements.emplace_back(mustTrace ? trace() : statement(nesting, isInLoop)).text + "\n";
    }
    return {"{\n" + text + "}", [=](State& s) {
              for (const Statement& statement : statements)
                if (Flow flow = statement.run(s); flow != Flow::Next) return flow;
              return Flow::Next;
            }};
  }

  std::mt19937 engine_;
  const Model& model_;
  Stage stage_ = Stage::RayGeneration;
  uint32_t callables_ = 0;
  bool crossesLanes_ = false;
};

}  // namespace

GeneratedPipeline generatePipeline(uint32_t seed) {
  auto model = std::make_shared<Model>();
  Generator generator(seed, *model);
  Tables tables;
  auto add = [&](std::vector<Statement>& shaders, Stage stage, uint32_t callables) {
    return shaders.emplace_back(generator.shader(stage, callables)).text;
  };
  for (uint32_t i = 0; i < kShadersPerTable; ++i) {
    tables.miss.push_back({add(model->miss, Stage::Miss, kShadersPerTable)});
    tables.hit.push_back(
        {add(model->closestHit, Stage::ClosestHit, kShadersPerTable), add(model->anyHit, Stage::AnyHit, 0)});
    tables.callable.push_back({add(model->callable, Stage::Callable, i)});
  }
  for (uint32_t i = 0; i < kShadersPerTable; ++i)
    tables.hit.push_back({tables.hit[i].shader, tables.hit[i].anyHit, kIntersection});
  Scene scene{{{wall(1, kNotOpaque)}, {slab(0.5, 2, kNotOpaque)}},
              {{.mesh = 0, .mask = 1}, {.mesh = 1, .mask = 2, .tableOffset = kShadersPerTable}}};
  Statement rayGeneration = generator.shader(Stage::RayGeneration, kShadersPerTable);
  tables.rayGeneration.shader = rayGeneration.text;
  return {scene, kDeclarations, tables, [model, rayGeneration](uint32_t id) {
            Payload payload;
            invoke(rayGeneration, payload, id);
            std::vector<double> emitted;
            for (uint32_t word : payload.w) emitted.push_back(word % 999983);
            return emitted;
          }};
}

}  // namespace rl::test

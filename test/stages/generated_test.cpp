// Random fragment shaders, each with an interpreter that runs a quad. All their branches are the same for a
// whole quad, but for those round a demotion, a discard or a store, so Vulkan defines every result.
#include <random>

#include "stages/fixture.h"
#include "support/seeds.h"
#include "support/text.h"

namespace rl::test {
namespace {

constexpr uint32_t kVariables = 3, kMaxDepth = 3;

struct Lane {
  Pixel pixel;
  bool isHelper;
  std::array<int, kVariables> variables{};
  int stored = 0;
};

struct Quad {
  std::array<Lane, 4> lanes;
  int number;
  bool hasEnded = false;
};

struct Statement {
  std::string text;
  std::function<void(Quad&)> run;
};

// Of a ray from the pixel's centre, in the scene below.
int hitOf(Pixel pixel) { return pixel.x + pixel.y < 15; }

class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed) {}

  Statement block(uint32_t depth) {
    std::vector<Statement> parts;
    for (uint32_t left = 2 + below(3); left > 0; --left) parts.push_back(statement(depth));
    std::string all;
    for (const Statement& part : parts) all += part.text;
    return {all, [=](Quad& quad) {
              for (const Statement& part : parts)
                if (!quad.hasEnded) part.run(quad);
            }};
  }

 private:
  uint32_t below(uint32_t limit) { return random_() % limit; }

  static Statement forEachLane(std::string glsl, auto change) {
    return {std::move(glsl), [=](Quad& quad) {
              const Quad before = quad;
              for (int lane = 0; lane < 4; ++lane) change(quad.lanes[lane], before, lane);
            }};
  }

  // Keeps variables small, so that floats hold them exactly.
  Statement add(const std::string& glsl, auto value) {
    const uint32_t to = below(kVariables);
    return forEachLane(text('v', to, " = (3 * v", to, " + ", glsl, ") & 255;\n"),
                       [=](Lane& own, const Quad& quad, int lane) {
                         own.variables[to] = (3 * own.variables[to] + value(quad, lane)) & 255;
                       });
  }

  Statement derivative(uint32_t from) {
    const int step = 1 + below(2);
    return add(text("int(dFd", step == 1 ? 'x' : 'y', "Fine(float(v", from, ")))"),
               [=](const Quad& quad, int lane) {
                 return quad.lanes[lane | step].variables[from] - quad.lanes[lane & ~step].variables[from];
               });
  }

  Statement statement(uint32_t depth) {
    const uint32_t from = below(kVariables);
    const int divisor = 2 + below(3);
    switch (below(depth < kMaxDepth ? 10 : 7)) {
      case 0:
      case 1:
        return derivative(from);
      case 2:
        return add("trace()", [](const Quad& quad, int lane) { return hitOf(quad.lanes[lane].pixel); });
      case 3:
        return add("int(helperInvocationEXT())",
                   [](const Quad& quad, int lane) { return int(quad.lanes[lane].isHelper); });
      case 4:
        return forEachLane(text("if (v", from, " % 8 == 1) demote;\n"), [=](Lane& own, const Quad&, int) {
          own.isHelper |= own.variables[from] % 8 == 1;
        });
      case 5:
      case 6:
        return forEachLane(text("if (v", from, " % ", divisor, " != 0) stored[index] += v", from, ";\n"),
                           [=](Lane& own, const Quad&, int) {
                             if (own.variables[from] % divisor != 0 && !own.isHelper)
                               own.stored += own.variables[from];
                           });
      case 7:
        return leave(divisor + 3);
      case 8:
        return branch(divisor, depth + 1);
      default:
        return loop(divisor, depth + 1);
    }
  }

  Statement leave(int divisor) {
    const bool discards = below(2) == 0;
    return {text("if (quad % ", divisor, " == 0) ", discards ? "discard" : "return", ";\n"), [=](Quad& quad) {
              quad.hasEnded = quad.number % divisor == 0;
              for (Lane& lane : quad.lanes) lane.isHelper |= quad.hasEnded && discards;
            }};
  }

  Statement branch(int divisor, uint32_t depth) {
    const Statement taken = block(depth), other = block(depth);
    return {text("if (quad % ", divisor, " == 1) {\n", taken.text, "} else {\n", other.text, "}\n"),
            [=](Quad& quad) { (quad.number % divisor == 1 ? taken : other).run(quad); }};
  }

  Statement loop(int divisor, uint32_t depth) {
    const Statement body = block(depth);
    return {text("for (int i = 0; i < quad % ", divisor, "; ++i) {\n", body.text, "}\n"), [=](Quad& quad) {
              for (int i = 0; i < quad.number % divisor; ++i) body.run(quad);
            }};
  }

  std::mt19937 random_;
};

constexpr const char* kDeclarations = R"(
  layout(binding = 0) uniform accelerationStructureEXT scene;
  layout(binding = 1) buffer Stored { int stored[]; };
  int index, quad, v0, v1, v2;
  int trace() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 0xff, vec3(gl_FragCoord.xy, 0), 0, vec3(0, 0, 1), 2);
    rayQueryProceedEXT(query);
    return int(rayQueryGetIntersectionTypeEXT(query, true));
  }
  void body();
  void main() {
    index = 16 * pixel.y + pixel.x;
    quad = pixel.x / 2 + 11 * (pixel.y / 2);
    v0 = index; v1 = pixel.x * pixel.y; v2 = quad;
    if (index < 0) discard;
    body();
    emit(vec3(v0, v1, v2));
  })";

class Generated : public Stages {
 protected:
  Quad quadAt(int x, int y) const {
    Quad quad{.number = x / 2 + 11 * (y / 2)};
    for (int lane = 0; lane < 4; ++lane) {
      const Pixel p{x + lane % 2, y + lane / 2};
      quad.lanes[lane] = {p, !coverage_(p), {p.index(), p.x * p.y, quad.number}};
    }
    return quad;
  }

  void expectResult(const Lane& lane, int stored) const {
    SCOPED_TRACE(text(lane.pixel.x, ", ", lane.pixel.y));
    ASSERT_EQ(stored, lane.stored);
    if (!coverage_(lane.pixel)) return;
    ASSERT_EQ(fragmentWord(abi::kSampleMaskOutput, lane.pixel) == 0, lane.isHelper);
    for (uint32_t i = 0; i < kVariables && !lane.isHelper; ++i)
      ASSERT_EQ(floatOf(fragmentWord(i, lane.pixel)), lane.variables[i]);
  }
};

RL_AT_EACH_WIDTH(Generated);

TEST_P(Generated, FragmentShadersAgreeWithTheirInterpreter) {
  Part wall;
  wall.addTriangle({0, 0, 1}, {15.5, 0, 1}, {0, 15.5, 1});
  rig_.bind(0, rig_.build({{{wall}}}));
  coverage_ = [](Pixel p) { return p.index() % 7 > 1; };
  forEachSeed(4, [&](uint32_t seed) {
    const Statement body = Generator(seed).block(0);
    SCOPED_TRACE(body.text);
    std::span<int> stored = rig_.bindOutput<int>(1, kSide * kSide);
    shade(kDeclarations + ("void body() {\n" + body.text + "}"));
    for (Pixel corner : pixels()) {
      if (corner.x % 2 != 0 || corner.y % 2 != 0) continue;
      Quad quad = quadAt(corner.x, corner.y);
      body.run(quad);
      for (const Lane& lane : quad.lanes)
        ASSERT_NO_FATAL_FAILURE(expectResult(lane, stored[lane.pixel.index()]));
    }
  });
}

}  // namespace
}  // namespace rl::test

// debugPrintfEXT and the ray log in vertex and fragment shaders.
#include "debug/session.h"
#include "stages/fixture.h"

namespace rl::test {
namespace {

const std::string kPrinting = "\n#extension GL_EXT_debug_printf : require\n";

class Inspection : public Stages {
 protected:
  Inspection() : Stages({.inspect = {.pixel = {{3, 2, 0}}, .lastLogged = 9}}) {
    testing::internal::CaptureStderr();
  }

  static std::string said() { return testing::internal::GetCapturedStderr(); }
};

RL_AT_EACH_WIDTH(Inspection);

TEST_P(Inspection, VerticesAndFragmentsPrintButHelpersDoNot) {
  vertices_->vertexIndex.words[0] = 77;
  runVertices(kPrinting + R"(void main() { debugPrintfEXT("vertex %d", gl_VertexIndex); })", 1);
  coverage_ = [](Pixel p) { return p.x == 3 && p.y == 2; };
  shade(kPrinting + R"(void main() { debugPrintfEXT("at %v2d", pixel); emit(dFdx(gl_FragCoord.x)); })");
  EXPECT_EQ(said(), "vertex 77\nat 3, 2\n");
}

TEST_P(Inspection, AFragmentsLogEndsWhereItIsDiscarded) {
  Part wall;
  wall.addTriangle({0, 0, 2}, {0, 16, 2}, {16, 0, 2});
  rig_.bind(0, rig_.build({{{wall}}}));
  shade(R"(layout(binding = 0) uniform accelerationStructureEXT scene;
    void main() {
      rayQueryEXT query;
      rayQueryInitializeEXT(query, scene, 0, 0xff, vec3(pixel + 1, 0), 0, vec3(0, 0, 1), 9);
      rayQueryProceedEXT(query);
      if (rayQueryGetIntersectionTEXT(query, true) < 3) discard;
      emit(1.0);
    })");
  EXPECT_THAT(
      said(),
      testing::MatchesRegex(
          "raylathe: pixel 3,2, run 1\nfragment [0-9a-f]{8}\n"
          "  query: from \\(4, 3, 0\\) along \\(0, 0, 1\\), t from 0 to 9\n"
          "    hit: triangle 0 of geometry 0 in instance 0 at t = 2, front, uv \\(0.1875, 0.25\\)\n"));
}

}  // namespace
}  // namespace rl::test

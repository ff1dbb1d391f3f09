// The offsets are those that HLSL's packing rules give.
#include "dxil_binding/fixture.h"

namespace raylathe::test {
namespace {

std::vector<uint64_t> offsetsIn(const DataType& type) {
  std::vector<uint64_t> offsets;
  for (const DataMember& number : numbersIn(type).value()) offsets.push_back(number.offset);
  return offsets;
}

Source reading(const Declared& resource, const std::string& more = "") {
  std::string read =
      resource.shape == Shape::Constants ? word("%a", "%data", "0", 0) : load("%a", "%data", "0");
  return {{resource, {"out", u(0)}}, {{"main", Kind::Compute, read + store("%out", "0", "%a")}}, more};
}

Parameter dataIn(const std::string& container) {
  Shader shader = Shader::fromDxil(container).value();
  return *std::ranges::find_if(shader.parameters(), [](const Parameter& one) { return !one.isNamed("u0"); });
}

TEST(Reflection, PacksConstantBuffersInRows) {
  auto offsetsOf = [](const std::string& fields, uint32_t size) {
    return offsetsIn(dataIn(reading({"data", b(0), Shape::Constants, 1, size, fields}).pack()).type);
  };
  EXPECT_THAT(offsetsOf("float, <3 x float>, <2 x float>, <3 x i32>", 44),
              ElementsAre(0, 4, 8, 12, 16, 20, 32, 36, 40));
  EXPECT_THAT(offsetsOf("float, [2 x float], float, { float }, double", 64),
              ElementsAre(0, 16, 32, 36, 48, 56));
  EXPECT_THAT(offsetsOf("[2 x <2 x float>]", 24), ElementsAre(0, 4, 16, 20));
}

TEST(Reflection, PacksStructuredBuffersTightly) {
  DataType type = dataIn(reading({"data", t(0), Shape::Structured, 1, 40,
                                  "{ float, <3 x float>, i32, double, [2 x i32] }"})
                             .pack())
                      .type;
  EXPECT_EQ(type.stride, 40);
  EXPECT_THAT(offsetsIn(type.members[0].type), ElementsAre(0, 4, 8, 12, 16, 24, 32, 36));
  Declared pairs{
      "data", t(0), Shape::Structured, 1, 8, "<2 x i32>", false, "class.StructuredBuffer<vector<int, 2> >"};
  EXPECT_EQ(describe(dataIn(reading(pairs).pack()).type), "int32[][2]");
}

TEST(Reflection, TrustsSizesOverTypes) {
  EXPECT_EQ(describe(dataIn(reading({"data", b(0), Shape::Constants, 1, 64, "float"}).pack()).type),
            "<64 bytes>");
  EXPECT_EQ(describe(dataIn(reading({"data", t(0), Shape::Structured, 1, 12, "float"}).pack()).type),
            "<12 bytes>[]");
  EXPECT_EQ(
      describe(
          dataIn(reading({"data", b(0), Shape::Constants, 1, 16, "[99999999 x [99999999 x float]]"}).pack())
              .type),
      "<16 bytes>");
}

TEST(Reflection, TakesNamesFromWhereverTheyAre) {
  const Declared data{"data", b(0), Shape::Constants, 1, 36, "i32, float"};
  Source stripped = reading(data);
  stripped.keepsNames = false;
  EXPECT_THAT(dataIn(stripped.pack()).names, ElementsAre("b0:space0", "b0"));
  EXPECT_THAT(dataIn(stripped.pack({.resources = {{"listed", b(0)}}})).names,
              ElementsAre("listed", "b0:space0", "b0"));

  Source annotated = reading(data, R"(!dx.typeAnnotations = !{!100}
    !100 = !{i32 0, %data.type undef, !{i32 36, !{i32 6, !"count", i32 3, i32 0, i32 7, i32 4},
                                                !{i32 6, !"scale", i32 3, i32 32, i32 7, i32 9}}})");
  Parameter parameter = dataIn(stripped.pack({}, {rl::test::programPart(annotated.text(), "STAT")}));
  EXPECT_EQ(parameter.description, "'data' at b0 (constant buffer {int32 count, float32 scale})");
  EXPECT_THAT(offsetsIn(parameter.type), ElementsAre(0, 32));
}

}  // namespace
}  // namespace raylathe::test

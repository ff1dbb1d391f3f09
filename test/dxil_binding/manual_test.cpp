// The examples of DXIL in docs/library.md. A test of the manual holds them to the page's text.
#include <bit>

#include "dxil_binding/fixture.h"

namespace raylathe::test {
namespace {

class Manual : public Dxil {
 protected:
  const uint32_t width = 1, height = 1;
  const Source tracer{{{"scene", t(0), Shape::Structure},
                       {"out", u(0)},
                       constants("tint", b(0, 1)),
                       {"vertices", t(0, 1)},
                       {"map", t(1, 1)}},
                      {{"Camera", Kind::RayGeneration, trace("%scene") + storePayload("%out")},
                       {"Sky", Kind::Miss},
                       {"Shade", Kind::ClosestHit,
                        word("%a", "%tint", "0", 0) + load("%b", "%vertices", "0") + load("%c", "%map", "0") +
                            setPayload(0, "%a") + setPayload(1, "%b") + setPayload(2, "%c")}}};
  const RootSignature ofShade{{RootConstants{b(0, 1), 3}, RootDescriptor{t(0, 1)}, RootTable{{{t(1, 1)}}}}};
};

TEST_F(Manual, AComputeShaderTakesArgumentsByNameAndByRegister) {
  const std::string container = Source{
      {{"source", t(0)}, {"target", u(0)}, {"settings", b(0), Shape::Constants, 1, 8, "i32, float"}},
      {{"blur", Kind::Compute,
        load("%a", "%source", "0") + word("%b", "%settings", "0", 0) + "%c = mul i32 %a, %b\n" +
            store("%target", "0",
                  "%c")}}}.pack();
  const Buffer input = holding({7}), result = words(1);

  Shader blur = Shader::fromDxil(container).value();
  Program::create(device, blur)
      .value()
      .launch({width, height}, {{"source", input}, {"u0", result}, {"b0", {3, 0.5}}})
      .value();

  EXPECT_THAT(result.read<uint32_t>().value(), ElementsAre(21));
}

TEST_F(Manual, ALibraryMakesAPipeline) {
  const std::string bytes = tracer.pack({.subobjects = {{"local", LocalRootSignature{ofShade}}},
                                         .associations = {{"local", {"Opaque"}}},
                                         .hitGroups = {{"Opaque", "Shade"}}});
  const Buffer oakVertices = holding({10}), ashVertices = holding({20}), picture = words(kPayloadWords);
  const std::vector<Resource> textures{holding({1}), NullResource(), holding({2})};
  const TopLevel scene = TopLevel::build(device, {{.model = square(), .firstHitGroup = 1}}).value();

  DxilLibrary library = DxilLibrary::read({{bytes, "scene.dxil"}}).value();
  RootSignature local = library.localRootSignature("Opaque").value();
  Pipeline pipeline{
      .rayGeneration = {library.shader("Camera").value()},
      .miss = {{library.shader("Sky").value()}},
      .hitGroups = {
          library.hitGroup("Opaque", local.record({{1.0, 0.5, 0.0}, oakVertices, 0}).value()).value(),
          library.hitGroup("Opaque", local.record({{0.2, 0.2, 0.2}, ashVertices, 2}).value()).value()}};
  Program::create(device, pipeline)
      .value()
      .launch({width, height}, {{"t0", scene}, {"u0", picture}, {kResourceHeap, textures}})
      .value();

  EXPECT_THAT(picture.read<uint32_t>().value(), ElementsAre(std::bit_cast<uint32_t>(0.2f), 20, 2, 0));
}

TEST_F(Manual, TheCallerGivesSubobjects) {
  const std::string bytes = tracer.pack(),
                    serialised = rl::test::packParts({rl::test::rootSignaturePart(ofShade)});

  using enum RegisterClass;
  RootSignature global{
      {RootDescriptor{{ShaderResource, 0}}, RootTable{{{{UnorderedAccess, 0}, 4}}}}};  // t0; u0 to u3
  RootSignature local = RootSignature::read(serialised).value();
  Subobjects given{.hitGroups = {{.name = "Opaque", .closestHit = "Shade"}},
                   .associations = {{GlobalRootSignature{global}}, {LocalRootSignature{local}, {"Opaque"}}}};
  DxilLibrary library = DxilLibrary::read({{bytes}}, given).value();

  EXPECT_EQ(library.localRootSignature("Opaque").value(), ofShade);
  EXPECT_TRUE(library.shader("Camera").value().declares(rootParameterName(1)));
}

}  // namespace
}  // namespace raylathe::test

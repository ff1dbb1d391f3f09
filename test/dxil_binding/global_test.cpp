// Global root signatures, heaps, and binding without either.
#include "dxil_binding/fixture.h"
#include "support/folder.h"

namespace raylathe::test {
namespace {

constexpr uint32_t kAll = DescriptorRange::kUnbounded;
const Sampler kNearest{.magnify = Sampler::Filter::Nearest, .minify = Sampler::Filter::Nearest};

Source computing(std::vector<Declared> resources, const std::string& body) {
  resources.push_back({"out", u(0)});
  return {std::move(resources), {{"main", Kind::Compute, body}}};
}

const Declared kPair{"pair", t(2), Shape::Structured, 2};
const Declared kMany{"many", t(4, 1), Shape::Structured, 0};

// Reads one word of each resource.
const Source kEveryKind =
    computing({constants("first", b(0)),
               constants("second", b(1)),
               constants("third", b(2)),
               {"single", t(0)},
               kPair,
               kMany,
               {"texture", t(7), Shape::Texture},
               {"sampler", s(0), Shape::Sampler}},
              word("%a", "%first", "0", 1) + word("%b", "%second", "0", 0) + word("%c", "%third", "0", 3) +
                  load("%d", "%single", "0") + element("%inPair", kPair, "1") + load("%e", "%inPair", "0") +
                  element("%inMany", kMany, "%a") + load("%f", "%inMany", "0") +
                  sample("%g", "%texture", "%sampler", "0.625") + store("%out", "0", "%a") +
                  store("%out", "1", "%b") + store("%out", "2", "%c") + store("%out", "3", "%d") +
                  store("%out", "4", "%e") + store("%out", "5", "%f") + store("%out", "6", "%g"));

// The table: t1 to t3 at 0, b2 at 3, t7 at 5, and space 1 from 6 on, of which t4 is at 7.
const RootSignature kRoot{
    {RootConstants{b(1), 1}, RootDescriptor{t(0)}, RootConstants{b(0), 2},
     RootTable{{{t(1), 3}, {b(2)}, {t(7), 1, 5}, {t(3, 1), kAll}}}, RootDescriptor{u(0)}},
    {{s(0), kNearest}}};

TEST_F(Dxil, WithoutARootSignatureResourcesGoByNameOrRegister) {
  Program program = computeOf(kEveryKind);
  Arguments arguments{{"first", {0, 1, 0, 0}},
                      {"b1", holding({2, 0, 0, 0})},
                      {"b2:space0", {0, 0, 0, 3}},
                      {"single", BufferView{.buffer = holding({0, 0, 0, 0, 4}), .offset = 16}},
                      {"t2", {NullResource(), holding({5})}},
                      {"t4:space1", {holding({0}), holding({6})}},
                      {"texture", twoTexels()},
                      {"s0", Sampler()}};
  EXPECT_THAT(run(program, 1, 7, arguments), ElementsAre(1, 2, 3, 4, 5, 6, 17));
  arguments["many"] = std::exchange(arguments["t4:space1"], {});
  arguments["first"] = {0, 2, 0, 0};
  EXPECT_EQ(run(program, 1, 7, arguments)[5], 0);
  EXPECT_THAT(errorOf(program.launch(1, {{"t9", 1}})),
              HasSubstr("there is no parameter 't9'; the parameters are:\n"
                        "  'single' at t0 (buffer uint32[])\n"
                        "  'pair' at t2 (buffer[2] uint32[])\n"
                        "  'many' at t4:space1 (buffer[] uint32[])\n"));
}

TEST_F(Dxil, ARootSignatureTakesArgumentsByNameOrByParameter) {
  Program program = computeOf(kEveryKind, kRoot);
  EXPECT_THAT(run(program, 1, 7,
                  {{"first", {0, 1}},
                   {"b1", 2},
                   {"third", {0, 0, 0, 3}},
                   {"single", holding({4})},
                   {"pair", {holding({0}), holding({5})}},
                   {"many", {holding({0}), holding({6})}},
                   {"texture", twoTexels()}}),
              ElementsAre(1, 2, 3, 4, 5, 6, 20));

  NullResource gap;
  std::vector<Resource> table{gap, gap, holding({50}), holding({0, 0, 0, 30}), gap, twoTexels(),
                              gap, gap, twoTexels(),   holding({60})};
  std::vector<Resource> heap(3, gap);
  heap.insert(heap.end(), table.begin(), table.end());
  Arguments arguments{
      {"root:0", 20}, {"root:1", holding({40})}, {"root:2", {0, 2}}, {"root:3", 3}, {kResourceHeap, heap}};
  EXPECT_THAT(run(program, 1, 7, arguments), ElementsAre(2, 20, 30, 40, 50, 60, 20));
  arguments["root:3"] = table;
  arguments["root:2"] = {0, 1};  // an image, where the shader looks for a buffer
  EXPECT_THAT(run(program, 1, 7, arguments), ElementsAre(1, 20, 30, 40, 50, 0, 20));

  auto errorWith = [&](const std::string& name, const Argument& argument) {
    Arguments changed = arguments;
    changed["root:4"] = words(7);
    changed[name] = argument;
    return errorOf(program.launch(1, changed));
  };
  EXPECT_THAT(errorWith("single", words(1)), HasSubstr("is given both by name and through 'root:1'"));
  EXPECT_THAT(errorWith("root:2", 1), HasSubstr("'root:2' does not fit: it takes 2 numbers"));
  EXPECT_THAT(errorWith("root:3", 9),
              HasSubstr("its table ends before element 5, which is for 'texture' at t7"));
  EXPECT_THAT(errorWith("root:3", 1), HasSubstr("does not fit: it takes an image"));
  EXPECT_THAT(errorWith("root:5", 1), HasSubstr("there is no parameter 'root:5'"));
}

TEST_F(Dxil, RootConstantsEndWhereTheSignatureSays) {
  Source source = computing({constants("rows", b(0), 3), constants("next", b(1))},
                            word("%a", "%rows", "%id", 1) + word("%b", "%next", "0", 0) +
                                "%sum = add i32 %a, %b\n" + store("%out", "%id", "%sum"));
  Program program = computeOf(
      source, RootSignature{{RootConstants{b(0), 6}, RootConstants{b(1), 4}, RootDescriptor{u(0)}}});
  EXPECT_THAT(run(program, 4, 4, {{"root:0", {0, 1, 2, 3, 4, 5}}, {"next", {100, 7, 7, 7}}}),
              ElementsAre(101, 105, 100, 100));
}

TEST_F(Dxil, ARegisterThatTheRootSignatureLacksIsNamed) {
  auto errorWith = [](size_t index, const RootParameter& parameter) {
    RootSignature root = kRoot;
    root.parameters[index] = parameter;
    return errorOf(Shader::fromDxil(kEveryKind.pack(), {.name = "a.dxil", .rootSignature = root}));
  };
  EXPECT_EQ(errorWith(1, RootDescriptor{t(0, 2)}),
            "a.dxil: the root signature does not cover 'single' at t0");
  EXPECT_THAT(errorWith(4, RootDescriptor{u(1)}), HasSubstr("does not cover 'out' at u0"));
  EXPECT_THAT(errorWith(3, RootTable{{{t(1), 2}, {t(3), 9}}}),
              HasSubstr("'pair' at t2: the range ends before t3"));

  Source unbound =
      computing({{"loose", t(UINT32_MAX, UINT32_MAX)}}, load("%a", "%loose", "0") + store("%out", "0", "%a"));
  EXPECT_THAT(errorOf(Shader::fromDxil(unbound.pack())), HasSubstr("'loose' has no register"));
}

TEST_F(Dxil, VendorsExtensionsAreRefusedWhereTheyAreUsed) {
  auto errorWith = [](const std::string& name, Register place, const std::string& written) {
    Source source = computing({{name, place}}, store("%" + written, "0", "1"));
    source.keepsNames = false;
    return errorOf(Shader::fromDxil(source.pack({.resources = {{name, place}}})));
  };
  EXPECT_THAT(errorWith("magic", u(0, 0x7fff0ade), "magic"),
              HasSubstr("'magic' at u0:space2147420894 stands for AMD's shader extensions"));
  EXPECT_THAT(errorWith("g_NvidiaExt", u(7), "g_NvidiaExt"), HasSubstr("NVIDIA's shader extensions"));
  EXPECT_EQ(errorWith("g_NvidiaExt", u(7), "out"), "no error");
}

TEST_F(Dxil, TheCallersRootSignatureReplacesTheContainers) {
  Source source =
      computing({constants("value", b(0))}, word("%a", "%value", "0", 0) + store("%out", "0", "%a"));
  RootSignature own{{RootDescriptor{u(0)}, RootConstants{b(0), 4}}},
      given{{RootDescriptor{b(0)}, RootDescriptor{u(0)}}};
  std::string container = source.pack({}, {rl::test::rootSignaturePart(own, rl::test::RootVersion::V1_0)});
  EXPECT_EQ(Shader::fromDxil(container).value().parameters()[1].kind, Parameter::Kind::Value);
  EXPECT_EQ(Shader::fromDxil(container, {.rootSignature = given}).value().parameters()[1].kind,
            Parameter::Kind::UniformBuffer);
}

TEST_F(Dxil, RootSignaturesAreInTheKeyOfTheCache) {
  rl::test::TemporaryFolder folder;
  setenv("RAYLATHE_CACHE_DIR", folder.path().c_str(), 1);
  device = Device::open({.threads = 1}).value();
  setenv("RAYLATHE_CACHE_DIR", "off", 1);
  Source source = computing({constants("one", b(0)), constants("other", b(1))},
                            word("%a", "%one", "0", 0) + word("%b", "%other", "0", 0) +
                                store("%out", "0", "%a") + store("%out", "1", "%b"));
  for (uint32_t first : {0, 1, 0}) {
    RootSignature root{{RootConstants{b(first)}, RootConstants{b(1 - first)}, RootDescriptor{u(0)}}};
    EXPECT_THAT(run(computeOf(source, root), 1, 2, {{"one", 1}, {"other", 2}}), ElementsAre(1, 2));
  }
  EXPECT_EQ(folder.files().size(), 2);
}

TEST_F(Dxil, HeapsHoldResourcesOfAnyKind) {
  Source source = computing(
      {}, fromHeap("%plain", Shape::Structured, "%id") + load("%a", "%plain", "0") +
              fromHeap("%typed", Shape::Typed, "%id") + loadTyped("%b", "%typed", "1") +
              fromHeap("%image", Shape::Texture, "1") + fromHeap("%filter", Shape::Sampler, "%id") +
              sample("%c", "%image", "%filter", "0.625") +
              fromHeap("%counted", Shape::Structured, "%id", true) + increment("%before", "%counted") +
              fromHeap("%rows", Shape::Constants, "%id") + word("%d", "%rows", "0", 1) +
              "%payload = alloca %Payload\n" + setPayload(0, "%a") + setPayload(1, "%b") +
              setPayload(2, "%c") + setPayload(3, "%d") + storePayload("%out"));
  constexpr auto kR8Uint = Format(13);
  constexpr uint32_t kBitsOf20 = 0x41a00000;  // an image and a typed buffer share their field
  Buffer counter = holding({9});
  Arguments arguments{{kResourceHeap,
                       {holding({1, 2, 0, 0}), twoTexels(), BufferView{holding({0x0403}), kR8Uint},
                        BufferView{.buffer = holding({5}), .counter = counter}}},
                      {kSamplerHeap, {kNearest, Sampler(), Sampler(), kNearest, kNearest}}};
  EXPECT_THAT(run(computeOf(source), 5, 20, arguments),
              ElementsAre(1, 0, 20, 2, /**/ 0, kBitsOf20, 17, 0, /**/ 0x0403, 4, 17, 0, /**/ 5, 0, 20, 0,
                          /**/ 0, 0, 20, 0));
  EXPECT_THAT(counter.read<uint32_t>().value(), ElementsAre(10));

  RootSignature root{.parameters = {RootDescriptor{u(0)}}, .indexesResourceHeap = true};
  EXPECT_THAT(errorOf(Shader::fromDxil(source.pack(), {.rootSignature = root})),
              HasSubstr("indexes SamplerDescriptorHeap, which its root signature does not allow"));
}

TEST_F(Dxil, CountersAndTypedBuffersTakeBuffersOrViews) {
  Program program = computeOf(
      computing({{.name = "items", .place = u(1), .hasCounter = true}, {"texels", t(0), Shape::Typed}},
                increment("%a", "%items") + loadTyped("%b", "%texels", "1") + store("%out", "0", "%a") +
                    store("%out", "1", "%b")));
  Buffer counter = holding({3}), texels = holding({0x00020001, 7});
  EXPECT_THAT(run(program, 1, 2, {{"items", words(1)}, {"items.counter", counter}, {"texels", texels}}),
              ElementsAre(3, 7));
  constexpr auto kR16Uint = Format(74);
  EXPECT_THAT(run(program, 1, 2,
                  {{"u1", BufferView{.buffer = words(1), .counter = counter}},
                   {"texels", BufferView{texels, kR16Uint}}}),
              ElementsAre(4, 2));
  Arguments arguments{{"out", words(2)}, {"items", words(1)}, {"texels", texels}};
  EXPECT_THAT(errorOf(program.launch(1, arguments)), HasSubstr("'items.counter' is missing"));
  arguments["texels"] = BufferView{.buffer = texels, .offset = 2};
  EXPECT_THAT(errorOf(program.launch(1, arguments)), HasSubstr("at a multiple of 4, and not at 2"));
  arguments["texels"] = BufferView{texels, Format::Rg32Float, 4};
  EXPECT_THAT(errorOf(program.launch(1, arguments)), HasSubstr("at a multiple of 8, and not at 4"));
  arguments["texels"] = BufferView{.buffer = texels, .offset = 12};
  EXPECT_THAT(errorOf(program.launch(1, arguments)), HasSubstr("starts within its buffer"));
}

TEST_F(Dxil, CheckingModeReportsAnOverrun) {
  device = Device::open({.threads = 1, .check = true}).value();
  Program program =
      computeOf(computing({}, store("%out", "%id", "1")), RootSignature{{RootDescriptor{u(0)}}});
  EXPECT_THAT(run(program, 2, 2, {}), ElementsAre(1, 1));
  EXPECT_THAT(device.reports(), testing::IsEmpty());
  run(program, 3, 2, {});
  ASSERT_EQ(device.reports().size(), 1);
  EXPECT_EQ(device.reports()[0].launchId[0], 2);
  EXPECT_THAT(device.reports()[0].message, HasSubstr("u0"));
}

}  // namespace
}  // namespace raylathe::test

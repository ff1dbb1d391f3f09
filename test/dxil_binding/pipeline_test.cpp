// Libraries: their exports, their subobjects, and local root arguments.
#include "dxil_binding/fixture.h"

namespace raylathe::test {
namespace {

const Declared kScene{"scene", t(0), Shape::Structure}, kOut{"out", u(0)};
const Declared kPair{"pair", t(2, 1), Shape::Structured, 2};
const Function kCamera{"camera", Kind::RayGeneration, trace("%scene") + storePayload("%out")};

class DxilPipeline : public Dxil {
 protected:
  // Invocation i meets a square with the hit group i, then a box with the next, and then nothing.
  TopLevel row(uint32_t squares) const {
    static constexpr float kBox[] = {0, 0, -1, 1, 1, 0};
    std::vector<Instance> instances;
    for (uint32_t i = 0; i <= squares; ++i) {
      instances.push_back(
          placed(i < squares ? square() : BottomLevel::build(device, {Boxes{kBox}}).value(), i));
      instances.back().firstHitGroup = i;
    }
    return TopLevel::build(device, instances).value();
  }
};

const Source kLocal{
    {kScene,
     kOut,
     constants("tint", b(0, 1)),
     {"direct", t(0, 1)},
     kPair,
     {"texture", t(4, 1), Shape::Texture},
     {"sampler", s(0, 1), Shape::Sampler},
     constants("sky", b(1, 1))},
    {kCamera,
     {"surface", Kind::ClosestHit,
      word("%a", "%tint", "0", 2) + load("%b", "%direct", "1") + element("%one", kPair, "%id") +
          load("%c", "%one", "0") + sample("%d", "%texture", "%sampler", "0.625") + setPayload(0, "%a") +
          setPayload(1, "%b") + setPayload(2, "%c") + setPayload(3, "%d")},
     {"miss", Kind::Miss, word("%a", "%sky", "0", 1) + setPayload(0, "%a")}}};

const RootSignature kOfSurface{
    {RootConstants{b(0, 1), 3}, RootDescriptor{t(0, 1)}, RootTable{{{t(4, 1)}, {t(1, 1), 3}}}},
    {{s(0, 1), {.magnify = Sampler::Filter::Nearest}}}};
const RootSignature kOfMiss{{RootDescriptor{b(1, 1)}}};
const RuntimeTables kSubobjects{
    .subobjects = {{"global", GlobalRootSignature{{{RootDescriptor{t(0)}, RootDescriptor{u(0)}}}}},
                   {"ofSurface", LocalRootSignature{kOfSurface}},
                   {"ofMiss", LocalRootSignature{kOfMiss}}},
    .associations = {{"ofSurface", {"group"}}, {"ofMiss", {"miss"}}},
    .hitGroups = {{"group", "surface"}}};

TEST_F(DxilPipeline, EachRecordHasItsOwnLocalArguments) {
  DxilLibrary library = DxilLibrary::read({{kLocal.pack(kSubobjects)}}).value();
  RootSignature local = library.localRootSignature("group").value();
  Buffer first = holding({0, 11}), second = holding({0, 21}), sky = holding({0, 99, 0, 0});
  auto group = [&](const std::vector<Argument>& arguments) {
    return library.hitGroup("group", local.record(arguments).value()).value();
  };
  Pipeline pipeline{{library.shader("camera").value()},
                    {{library.shader("miss").value(), kOfMiss.record({sky}).value()}},
                    {group({{0, 0, 10}, first, 0}), group({{0, 0, 20}, second, 4}),
                     group({{0, 0, 30}, first, 0}), group({{0, 0, 40}, first, 1 << 20}), HitGroup()}};
  NullResource gap;
  Argument heap{twoTexels(), gap, holding({12}), gap, gap, gap, gap, holding({22})};
  // The third reads past its array, and the fourth past the heap.
  EXPECT_THAT(
      run(Program::create(device, pipeline).value(), 5, 20, {{"scene", row(4)}, {kResourceHeap, heap}}),
      ElementsAre(10, 11, 12, 20, /**/ 20, 21, 22, 0, /**/ 30, 11, 0, 20, /**/ 40, 11, 0, 0, /**/ 99, 0, 0,
                  0));

  pipeline.hitGroups[1].data.resize(24);
  EXPECT_EQ(errorOf(Program::create(device, pipeline)),
            "surface: it reads 32 bytes of local root arguments, but one of its records has 24");
}

TEST_F(DxilPipeline, WithoutRecordsLocalArgumentsComeFromTheLaunch) {
  DxilLibrary library = DxilLibrary::read({{kLocal.pack(kSubobjects)}}).value();
  Pipeline pipeline{{library.shader("camera").value()},
                    {{library.shader("miss").value()}},
                    {library.hitGroup("group").value(), HitGroup()}};
  EXPECT_THAT(run(Program::create(device, pipeline).value(), 2, 8,
                  {{"root:0", row(1)},
                   {"tint", {0, 0, 1, 0}},
                   {"direct", holding({0, 2})},
                   {"pair", holding({3})},
                   {"texture", twoTexels()},
                   {"b1:space1", {0, 9, 0, 0}}}),
              ElementsAre(1, 2, 3, 20, 9, 0, 0, 0));
}

TEST_F(DxilPipeline, EveryStageReadsItsRecord) {
  std::string own = word("%own", "%value", "0", 0);
  Source source{{kScene, kOut, constants("value", b(0))},
                {{"camera", Kind::RayGeneration,
                  trace("%scene") + "call void @dx.op.callShader.Payload(i32 159, i32 1, ptr %payload)\n" +
                      own + setPayload(0, "%own") + storePayload("%out")},
                 {"shape", Kind::Intersection,
                  own + "%t = uitofp i32 %own to float\n%found = alloca %Attributes\n"
                        "call i1 @dx.op.reportHit.Attributes(i32 158, float %t, i32 0, ptr %found)\n"},
                 {"any", Kind::AnyHit, own + setPayload(1, "%own")},
                 {"closest", Kind::ClosestHit, own + setPayload(2, "%own")},
                 {"called", Kind::Callable, own + setPayload(3, "%own")}}};
  LocalRootSignature local{{{RootConstants{b(0)}}}};
  DxilLibrary library =
      DxilLibrary::read({{source.pack()}}, {{{"box", "closest", "any", "shape"}}, {{local}}}).value();
  Shader called = library.shader("called").value();
  Pipeline pipeline{
      {library.shader("camera").value(), bytesOf(5)},
      {{DxilLibrary::read({{Source{{}, {{"miss", Kind::Miss}}}.pack()}}).value().shader().value()}},
      {library.hitGroup("box", bytesOf(6)).value(), library.hitGroup("box", bytesOf(9)).value()},
      {{called, bytesOf(0)}, {called, bytesOf(7)}}};
  static constexpr float kBox[] = {0, 0, -9, 1, 1, 0};
  Instance near = placed(BottomLevel::build(device, {Boxes{kBox, false}}).value(), 0),
           far = placed(near.model, 1);
  far.firstHitGroup = 1;  // which reports a hit past the ray's end
  EXPECT_THAT(run(Program::create(device, pipeline).value(), 2, 8,
                  {{"scene", TopLevel::build(device, {near, far}).value()}}),
              ElementsAre(5, 6, 6, 7, 5, 0, 0, 7));
}

TEST_F(DxilPipeline, CheckingModeWatchesLocalRootDescriptors) {
  device = Device::open({.threads = 1, .check = true}).value();
  Source source{{kOut, {"direct", t(0)}},
                {{"main", Kind::RayGeneration, load("%a", "%direct", "%id") + store("%out", "%id", "%a")}}};
  LocalRootSignature local{{{RootDescriptor{t(0)}}}};
  Buffer direct = holding({5, 6});
  Pipeline pipeline{{Shader::fromDxil(source.pack({.subobjects = {{"local", local}}})).value(),
                     local.signature.record({direct}).value()}};
  EXPECT_THAT(run(Program::create(device, pipeline).value(), 3, 3, {}), ElementsAre(5, 6, 0));
  ASSERT_EQ(device.reports().size(), 1);
  EXPECT_EQ(device.reports()[0].kind, "bad-address");
  EXPECT_EQ(device.reports()[0].launchId[0], 2);
}

TEST_F(DxilPipeline, ConfigurationsHold) {
  Source source{
      {kScene, kOut},
      {kCamera, {"hit", Kind::ClosestHit, setPayload(0, "1")}, {"miss", Kind::Miss, setPayload(0, "2")}}};
  auto launch = [&](const PipelineConfig& config) -> Result<uint32_t> {
    DxilLibrary library = DxilLibrary::read({{source.pack({.subobjects = {{"config", config}}})}}).value();
    Pipeline pipeline{{library.shader("camera").value()},
                      {{library.shader("miss").value()}},
                      {{library.shader("hit").value()}}};
    Buffer out = words(kPayloadWords);
    Status done = Program::create(device, pipeline).value().launch(1, {{"scene", row(1)}, {"out", out}});
    return done ? Result<uint32_t>(out.read<uint32_t>().value()[0]) : done.error();
  };
  EXPECT_EQ(launch({.skipsBoxes = true}).value(), 1);
  EXPECT_EQ(launch({.skipsTriangles = true}).value(), 2);
  EXPECT_THAT(errorOf(launch({.maxRecursionDepth = 0})), HasSubstr("recursion"));

  auto errorWith = [&](const ShaderConfig& config) {
    return errorOf(
        DxilLibrary::read({{source.pack({.subobjects = {{"config", config}}})}}).value().shader("hit"));
  };
  EXPECT_EQ(errorWith({16, 8}), "no error");
  EXPECT_EQ(errorWith({12, 8}), "hit: its payload has 16 bytes, but its shader configuration allows 12");
  EXPECT_THAT(errorWith({16, 4}), HasSubstr("its attributes have 8 bytes"));
}

TEST_F(DxilPipeline, ShadersMustGoTogether) {
  auto errorWith = [&](const Subobjects& given, const std::string& name) {
    Result<DxilLibrary> library = DxilLibrary::read({{kLocal.pack(kSubobjects)}}, given);
    return errorOf(library ? library->shader(name) : library.error());
  };
  EXPECT_THAT(errorWith({.associations = {{LocalRootSignature{{{RootDescriptor{u(0)}}}}}}}, "camera"),
              HasSubstr("u0 is in both the global and the local root signature"));
  EXPECT_THAT(errorWith({.associations = {{"ofMiss", {"group"}}}}, "surface"),
              HasSubstr("does not cover 'direct' at t0:space1"));

  GlobalRootSignature other{{{RootConstants{b(5)}}}};
  DxilLibrary library =
      DxilLibrary::read({{kLocal.pack(kSubobjects)}}, {.associations = {{other, {"miss"}}}}).value();
  Pipeline pipeline{{library.shader("camera").value()}, {{library.shader("miss").value()}}};
  EXPECT_EQ(errorOf(Program::create(device, pipeline)),
            "camera and miss have different global root signatures");

  Source sampling{{kLocal.resources[5], kLocal.resources[6]},
                  {{"miss", Kind::Miss, sample("%a", "%texture", "%sampler", "0.5") + setPayload(0, "%a")}}};
  LocalRootSignature direct{{{RootDescriptor{t(4, 1)}}}};
  pipeline.rayGeneration = {Shader::fromDxil(Source{{}, {{"empty", Kind::RayGeneration}}}.pack()).value()};
  pipeline.miss = {{Shader::fromDxil(sampling.pack({.subobjects = {{"local", direct}}})).value(), Bytes(8)}};
  EXPECT_THAT(errorOf(Program::create(device, pipeline)),
              HasSubstr("t4:space1 is a root descriptor, which cannot be a texture"));
}

// Local root signatures that differ in their number of words.
LocalRootSignature tagged(uint32_t words) { return {{{RootConstants{b(0), words}}}}; }

const Source kEmpty{{}, {{"miss", Kind::Miss}, {"closest", Kind::ClosestHit}, {"any", Kind::AnyHit}}};

std::string tagOf(const std::string& name, const std::vector<DxilContainer>& containers,
                  const Subobjects& given = {}) {
  Result<DxilLibrary> library = DxilLibrary::read(containers, given);
  Result<RootSignature> local = library ? library->localRootSignature(name) : library.error();
  if (!local) return local.error().message;
  return local->parameters.empty() ? "none"
                                   : std::to_string(std::get<RootConstants>(local->parameters[0]).words);
}

TEST(Associations, GoByPrecedence) {
  RuntimeTables tables{.subobjects = {{"one", tagged(1)}}};
  EXPECT_EQ(tagOf("miss", {{kEmpty.pack(tables)}}), "1");
  tables.subobjects.emplace_back("two", tagged(2));
  EXPECT_EQ(tagOf("miss", {{kEmpty.pack(tables)}}), "none");
  tables.associations.push_back({"two", {"any"}});
  EXPECT_EQ(tagOf("miss", {{kEmpty.pack(tables)}}), "1");
  tables.associations.push_back({"two", {}});
  EXPECT_EQ(tagOf("miss", {{kEmpty.pack(tables)}}), "2");
  tables.subobjects.emplace_back("three", tagged(3));
  tables.associations.push_back({"three", {"absent", mangled("miss")}});
  std::string container = kEmpty.pack(tables);
  EXPECT_EQ(tagOf("miss", {{container}}), "3");
  EXPECT_EQ(tagOf("closest", {{container}}), "2");

  Subobjects given{.associations = {{ShaderConfig{16, 8}}}};
  EXPECT_EQ(tagOf("miss", {{container}}, given), "3");
  given.associations.push_back({tagged(4)});
  EXPECT_EQ(tagOf("miss", {{container}}, given), "4");
  given.associations.push_back({"one", {"miss"}});
  EXPECT_EQ(tagOf("miss", {{container}}, given), "1");
  given.associations.push_back({tagged(1), {"miss"}});
  EXPECT_EQ(tagOf("miss", {{container}}, given), "1");
  given.associations.push_back({tagged(5), {"miss"}});
  EXPECT_EQ(tagOf("miss", {{container}}, given),
            "miss: the shader is associated with two different local root signatures");
  EXPECT_EQ(tagOf("any", {{container}}, given), "4");
}

TEST(Associations, ReachOtherContainersOnlyByName) {
  std::string shaders = kEmpty.pack({.associations = {{"one", {"any"}}}});
  std::string subobjects = Source().pack({.subobjects = {{"one", tagged(1)}, {"two", tagged(2)}},
                                          .associations = {{"two", {"group"}}, {"one", {}}},
                                          .hitGroups = {{"group", "closest"}}});
  EXPECT_EQ(tagOf("miss", {{shaders}, {subobjects}}), "none");
  EXPECT_EQ(tagOf("any", {{shaders}, {subobjects}}), "1");
  EXPECT_EQ(tagOf("closest", {{shaders}, {subobjects}}), "2");
  EXPECT_THAT(tagOf("any", {{shaders}}), HasSubstr("the subobject 'one', which no container has"));
  EXPECT_EQ(tagOf("both", {{shaders}, {subobjects}}, {{{"both", "closest", "any"}}}),
            "the hit group 'both': its shaders have different local root signatures");
  EXPECT_THAT(tagOf("miss", {{shaders}}, {.associations = {{tagged(1), {"mist"}}}}),
              HasSubstr("'mist', which is neither"));
  EXPECT_THAT(tagOf("miss", {{subobjects}}, {{{"group"}}}), HasSubstr("two hit groups named 'group'"));
  EXPECT_THAT(tagOf("wrong", {{shaders}}, {{{"wrong", "miss"}}}), HasSubstr("which is not its own"));
}

TEST(Exports, GoByPlainOrMangledNames) {
  Source source{
      {},
      {{"sky", Kind::Miss}, {"\1?hit@@YAXUA@@@Z", Kind::ClosestHit}, {"\1?hit@@YAXUB@@@Z", Kind::AnyHit}}};
  DxilLibrary library = DxilLibrary::read({{source.pack(), "a.dxil"}}).value();
  ASSERT_EQ(library.exports().size(), 3);
  EXPECT_EQ(library.exports()[0].name, "sky");
  EXPECT_EQ(library.exports()[0].stage, Stage::Miss);
  Shader sky = library.shader("sky").value();
  EXPECT_EQ(sky.name(), "a.dxil:sky");
  EXPECT_EQ(library.shader("?sky@@YAXXZ").value(), sky);
  EXPECT_EQ(library.shader("\1?sky@@YAXXZ").value(), sky);
  EXPECT_EQ(library.shader("?hit@@YAXUA@@@Z").value().stage(), Stage::ClosestHit);
  EXPECT_EQ(library.shader(library.exports()[2]).value().stage(), Stage::AnyHit);
  EXPECT_EQ(errorOf(library.shader("hit")),
            "a.dxil: several shaders are named 'hit': ?hit@@YAXUA@@@Z, ?hit@@YAXUB@@@Z");
  EXPECT_EQ(errorOf(library.shader()), "a.dxil: name one of the shaders: sky, hit, hit");
  EXPECT_THAT(errorOf(library.shader("sea")), HasSubstr("there is no shader 'sea'; the shaders are: sky"));
  EXPECT_EQ(errorOf(library.hitGroup("sky")), "there is no hit group 'sky'; the hit groups are: none");
}

}  // namespace
}  // namespace raylathe::test

#include <cstring>
#include <random>

#include "dxil_binding/fixture.h"

namespace raylathe::test {
namespace {

using rl::test::packParts;
using rl::test::Part;
using rl::test::programPart;
using rl::test::rootSignaturePart;
using rl::test::RootVersion;
using testing::AllOf;

const Source kSource{{{"out", u(0)}},
                     {{"main", Kind::RayGeneration, store("%out", "%id", "7")}, {"hit", Kind::ClosestHit}}};

const RootSignature kEveryKind{
    {RootConstants{b(1, 2), 3}, RootDescriptor{b(0)}, RootDescriptor{t(5, 1)}, RootDescriptor{u(0)},
     RootTable{{{t(0), 2}, {u(1), 3, 7}, {t(0, 3), DescriptorRange::kUnbounded}}}, RootTable{{{s(0), 4}}}},
    {{s(9, 1),
      {.magnify = Sampler::Filter::Nearest,
       .mipmap = Sampler::Filter::Nearest,
       .wrap = {Sampler::Wrap::ClampToBorder, Sampler::Wrap::MirroredRepeat,
                Sampler::Wrap::MirrorClampToEdge},
       .border = Sampler::Border::White,
       .lodBias = 0.5,
       .minLod = 1,
       .maxLod = 3,
       .comparison = Sampler::Comparison::Greater}},
     {s(10), {.maxAnisotropy = 8}}},
    true};

std::string with(std::string bytes, size_t offset, uint32_t value) {
  std::memcpy(&bytes[offset], &value, sizeof value);
  return bytes;
}

std::string errorIn(const std::string& container) {
  return errorOf(DxilLibrary::read({{container, "a.dxil"}}));
}

std::string errorIn(const RootSignature& signature) {
  return errorOf(RootSignature::read(packParts({rootSignaturePart(signature)})));
}

TEST(Container, SaysWhatIsWrongWithIt) {
  std::string whole = kSource.pack();
  Part program = programPart(kSource.text());
  EXPECT_EQ(errorIn(whole), "no error");
  EXPECT_EQ(errorIn(whole + "more"), "no error");
  EXPECT_EQ(errorIn("\3\2#\7"), "a.dxil: it is not a DXIL container, which starts with DXBC");
  EXPECT_EQ(errorIn(whole.substr(0, 100)), "a.dxil: the container is truncated: it has 100 of its " +
                                               std::to_string(whole.size()) + " bytes");
  EXPECT_THAT(errorIn(whole.substr(0, 20)), AllOf(HasSubstr("truncated"), HasSubstr("its header")));
  EXPECT_THAT(errorIn(with(whole, 20, 2)), HasSubstr("has version 2"));
  EXPECT_THAT(errorIn(with(whole, 24, whole.size() - 4)), HasSubstr("cannot hold the part DXIL"));
  EXPECT_THAT(errorIn(with(whole, 28, 1 << 30)), HasSubstr("cannot hold its list of parts"));
  EXPECT_THAT(errorIn(with(whole, 32, -8)), HasSubstr("cannot hold the header of a part"));
  EXPECT_THAT(errorIn(with(whole, whole.size() - 64, 0xbad)), HasSubstr("does not match its part HASH"));
  EXPECT_THAT(errorIn(packParts({})), HasSubstr("has no parts"));
  EXPECT_THAT(errorIn(packParts({{"PRIV", "four"}})), HasSubstr("has no program"));
  EXPECT_THAT(errorIn(packParts({program, program})), HasSubstr("two parts DXIL"));
  EXPECT_THAT(errorIn(packParts({program, {"NEW\n", ""}})), HasSubstr("part 'NEW\\0A' is not supported"));
  EXPECT_THAT(errorIn(packParts({{"DXIL", with(program.data, 20, 1 << 20)}})),
              HasSubstr("cannot hold its bitcode"));
  EXPECT_THAT(errorIn(packParts({{"DXIL", with(program.data, 0, 0x50051)}})), HasSubstr("shader model 5"));
  EXPECT_THAT(errorIn(packParts({program, {"STAT", "four"}})), HasSubstr("the part STAT is truncated"));
  EXPECT_THAT(errorIn(packParts({program, {"RDAT", std::string(8, 0)}})),
              HasSubstr("RDAT has the unknown version"));
  EXPECT_THAT(errorIn(kSource.pack({.functions = {{mangled("other"), 7}}})),
              HasSubstr("disagree on the shader 'other'"));
  EXPECT_THAT(errorIn(kSource.pack({.functions = {{mangled("hit"), 10, 4, 8}}})),
              HasSubstr("disagree on the shader 'hit'"));
}

// The digests come from a separate program, which agrees with DXC's on 177 public containers. The sizes lie
// on both sides of where the padding takes another block.
TEST(Container, ThatIsSignedMustMatchItsDigest) {
  using Digest = std::array<uint32_t, 4>;
  for (auto [size, digest] : {std::pair<size_t, Digest>{28, {0x0779cf29, 0x21a33752, 0x94bc20d3, 0x0828a858}},
                              {32, {0xca803983, 0xf856754c, 0x4ec9f128, 0xe261e6e7}},
                              {40, {0xfdda320c, 0x19e48cc2, 0x4dc615f2, 0x8e6eb4a3}}}) {
    std::string bytes = packParts({{"PRIV", std::string(size, 'x')}});
    std::memcpy(&bytes[4], digest.data(), sizeof digest);
    EXPECT_THAT(errorIn(bytes + "more"), HasSubstr("has no program"));
    bytes.back() ^= 1;
    EXPECT_THAT(errorIn(bytes), HasSubstr("does not match the digest in its header"));
  }
  EXPECT_EQ(errorIn(kSource.pack().replace(4, 16, 16, '\1')), "no error");
}

TEST(Container, OfShaderModel5IsRefusedAsSuch) {
  Result<Shader> shader =
      Shader::fromDxil(packParts({{"RDEF", ""}, {"ISGN", ""}, {"SHEX", ""}, {"STAT", ""}}));
  EXPECT_THAT(errorOf(shader), HasSubstr("DXBC of shader model 5"));
  EXPECT_EQ(shader.error().kind, ErrorKind::Unsupported);
}

TEST(Container, MayHoldAnythingInPartsThatAreNotUsed) {
  std::string junk(64, '\xff');
  EXPECT_EQ(errorIn(kSource.pack({}, {{"PSV0", junk}, {"ISG1", junk}, {"PRIV", junk}})), "no error");
}

TEST_F(Dxil, TheDebugProgramRunsIfItCanBeRead) {
  auto storing = [](const char* value) {
    return Source{{{"out", u(0)}}, {{"main", Kind::Compute, store("%out", "0", value)}}};
  };
  auto runWith = [&](const Part& debug) {
    Source stripped = storing("1");
    stripped.keepsNames = false;
    Shader shader = Shader::fromDxil(stripped.pack({.resources = {{"out", u(0)}}}, {debug})).value();
    return run(Program::create(device, shader).value(), 1, 1, {})[0];
  };
  Part debug = programPart(storing("2").text(), "ILDB");
  EXPECT_EQ(runWith(debug), 2);
  EXPECT_EQ(runWith({"ILDB", with(debug.data, 24, 0)}), 1);
}

// DXC describes groupshared variables in a way on which LLVM's verifier crashes.
TEST(Container, MayHaveFaultyDebugInformationWithoutASignature) {
  const std::string faulty = R"(
    !variables = !{!900}
    !900 = !DIGlobalVariableExpression(var: !901, expr: !{i64 1, i64 2, i64 3, i64 4})
    !901 = distinct !DIGlobalVariable(name: "shared", type: !DIBasicType(name: "int", size: 32)))";
  EXPECT_EQ(errorIn(kSource.pack({}, {programPart(kSource.text() + faulty, "ILDB")})), "no error");
}

TEST(RootSignature, IsReadInBothVersions) {
  for (RootVersion version : {RootVersion::V1_0, RootVersion::V1_1})
    EXPECT_EQ(RootSignature::read(packParts({rootSignaturePart(kEveryKind, version)})).value(), kEveryKind);
  EXPECT_THAT(errorOf(RootSignature::read(packParts({rootSignaturePart({}, RootVersion(3))}))),
              HasSubstr("version 1.2"));
  EXPECT_THAT(errorOf(RootSignature::read(kSource.pack())), HasSubstr("has no root signature"));
}

TEST(RootSignature, LeavesOutWhatOnlyAPixelShaderSees) {
  constexpr size_t kFirstVisibility = 28;
  Part part = rootSignaturePart({{RootDescriptor{t(0)}, RootDescriptor{t(0)}}});
  part.data = with(part.data, kFirstVisibility, 5);
  EXPECT_EQ(RootSignature::read(packParts({part})).value(),
            (RootSignature{{RootTable(), RootDescriptor{t(0)}}}));
}

TEST(RootSignature, MustKeepDirect3DsRules) {
  constexpr uint32_t kAll = DescriptorRange::kUnbounded;
  EXPECT_EQ(errorIn({{RootTable{{{t(2, 1), 4}}}, RootDescriptor{t(0)}, RootDescriptor{t(5, 1)}}}),
            "the root signature has the register t5:space1 twice");
  EXPECT_THAT(errorIn({{RootTable{{{s(0), kAll}}}}, {{s(7)}}}), HasSubstr("s7 twice"));
  EXPECT_EQ(errorIn({{RootConstants(), RootTable{{{t(0), kAll}, {u(0)}}}}}),
            "parameter 1 of the root signature: the range at u0 is appended to one that has no end");
  EXPECT_EQ(errorIn({{RootTable{{{t(0), kAll}, {u(0), kAll, 0}}}}}), "no error");
  EXPECT_THAT(errorIn({{RootTable{{{t(0)}, {s(0)}}}}}), HasSubstr("cannot mix samplers"));
  EXPECT_THAT(errorIn({{RootTable{{{t(0), 0}}}}}), HasSubstr("t0 is empty"));
  EXPECT_THAT(errorIn({{RootTable{{{t(UINT32_MAX - 1), 3}}}}}), HasSubstr("past the last register"));
  EXPECT_THAT(errorIn({{RootConstants{b(0), 1u << 30}}}), HasSubstr("at most 65536 bytes"));
  EXPECT_THAT(errorOf(RootSignature{{RootConstants{t(0)}}}.record({0})), HasSubstr("need a register b"));
  EXPECT_THAT(errorOf(RootSignature{{RootDescriptor{s(0)}}}.record({0})),
              HasSubstr("cannot be the sampler s0"));
}

TEST_F(Dxil, RecordsAreLaidOutAsInDirect3D) {
  RootSignature local{{RootConstants{b(0), 1}, RootDescriptor{t(0)}, RootConstants{b(1), 2},
                       RootConstants{b(2), 1}, RootTable{{{t(1)}}}}};
  Buffer buffer = words(8);
  uint64_t address = buffer.address() + 16;
  EXPECT_EQ(local.record({7, BufferView{.buffer = buffer, .offset = 16}, {1.5, -2}, bytesOf(9), 5}).value(),
            bytesOf(std::array<uint32_t, 10>{7, 0, uint32_t(address), uint32_t(address >> 32), 0x3fc00000,
                                             0xfffffffe, 9, 0, 5, 0}));
  EXPECT_THAT(errorOf(local.record({7})), HasSubstr("5 parameters, but 1"));
  EXPECT_EQ(errorOf(local.record({7, 8, {1, 2}, 3, 4})),
            "argument 1 does not fit: it takes a buffer or a top level");
  EXPECT_THAT(errorOf(local.record({7, buffer, 1, 3, 4})), HasSubstr("it takes 2 numbers"));
  EXPECT_THAT(errorOf(local.record({7, buffer, {1, 2}, 3, buffer})), HasSubstr("an index into a heap"));
}

// Changes a few of the first `size` bytes, mostly to numbers that could be counts or offsets.
std::string mutate(std::string bytes, size_t size, std::mt19937& random) {
  for (uint32_t changes = 1 + random() % 3; changes > 0; --changes) {
    const uint32_t values[] = {uint32_t(random() % 16), uint32_t(random() % (2 * size)),
                               uint32_t(-(random() % 16)), 1u << random() % 32, uint32_t(random())};
    bytes = with(std::move(bytes), random() % (size / 4) * 4, values[random() % std::size(values)]);
  }
  return bytes;
}

TEST(Container, SurvivesMutations) {
  constexpr int kRounds = 1500;
  RuntimeTables tables{.resources = {{"out", u(0)}},
                       .subobjects = {{"global", GlobalRootSignature{kEveryKind}},
                                      {"local", LocalRootSignature{{{RootConstants{b(7), 2}}}}},
                                      {"sizes", ShaderConfig{16, 8}},
                                      {"depth", PipelineConfig{2}}},
                       .associations = {{"local", {"group", "main"}}, {"sizes", {}}},
                       .hitGroups = {{"group", "hit"}}};
  std::string whole = kSource.pack(tables, {rootSignaturePart(kEveryKind)});
  size_t beforeBitcode = whole.find("BC\xc0\xde");
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < kRounds; ++round) {
    std::string bytes = mutate(whole, beforeBitcode, random);
    Result<DxilLibrary> library = DxilLibrary::read({{bytes}});
    Result<HitGroup> group = library ? library->hitGroup("group") : library.error();
    accepted += bool(group);
    if (!group) ASSERT_NE(group.error().kind, ErrorKind::Internal) << group.error().message;
  }
  EXPECT_THAT(accepted, AllOf(testing::Gt(kRounds / 20), testing::Lt(kRounds * 9 / 10)));
}

// Some of these would crash LLVM's reader.
TEST(Container, SurvivesChangedBitsOfBitcode) {
  const std::string whole = packParts({programPart(kSource.text())});
  const size_t start = whole.find("BC\xc0\xde");
  std::mt19937 random(1);
  int trialsFailed = 0;
  for (int round = 0; round < 500; ++round) {
    std::string bytes = whole;
    bytes[start + random() % (whole.size() - start)] ^= char(1 << random() % 8);
    const Result<DxilLibrary> library = DxilLibrary::read({{bytes}});
    trialsFailed += !library && library.error().message.ends_with("LLVM cannot read it");
  }
  EXPECT_GT(trialsFailed, 0);
}

TEST(Container, RefusesEachPartCutShort) {
  Part program = programPart(kSource.text());
  for (const Part& part :
       {rootSignaturePart(kEveryKind), rl::test::runtimeDataPart({.hitGroups = {{"group", "hit"}}})})
    for (size_t size = 0; size < part.data.size(); size += 4)
      ASSERT_THAT(errorIn(packParts({{part.name, part.data.substr(0, size)}, program})),
                  HasSubstr("inconsistent"))
          << size;
}

TEST(RootSignature, SurvivesMutations) {
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 20000; ++round) {
    Part part = rootSignaturePart(kEveryKind, RootVersion(1 + round % 2));
    part.data = mutate(part.data, part.data.size(), random);
    Result<RootSignature> signature = RootSignature::read(packParts({part}));
    if (!signature) continue;
    ++accepted;
    ASSERT_EQ(errorOf(signature->record(std::vector<Argument>(signature->parameters.size()))), "no error");
  }
  EXPECT_GT(accepted, 1000);
}

}  // namespace
}  // namespace raylathe::test

// What checking mode must be told by this front end.
#include "dxil/fixture.h"

namespace raylathe::test {
namespace {

using testing::IsEmpty;

constexpr const char* kRay =
    "float 0.5, float 0.75, float 4.0, float 0.0, float 0.0, float 0.0, float -1.0, float 9.0";

class CheckedTranslation : public Translation {
 protected:
  CheckedTranslation() { openFreshDevice(); }

  void openFreshDevice() {
    device = Device::open({.target = GetParam(), .threads = 1, .check = true}).value();
  }

  std::vector<std::string> found() const {
    std::vector<std::string> lines;
    for (const Report& report : device.reports()) lines.push_back(text(report.kind, " ", report.launchId[0]));
    return lines;
  }

  Arguments nothing() const { return {{"t0", TopLevel::build(device, {}).value()}}; }
};

// Direct3D allows a query to proceed once it has finished, and gives the far limit where nothing is
// committed.
TEST_P(CheckedTranslation, QueriesFollowTheRulesOfDirect3D) {
  const Module module{text(R"(
      %q = call i32 @dx.allocateRayQuery(i32 178, i32 0)
      call void @dx.traceRayInline(i32 179, i32 %q, %H %t0, i32 0, i32 255, )",
                           kRay, R"()
      call i1 @dx.proceed(i32 180, i32 %q)
      call i1 @dx.proceed(i32 180, i32 %q)
      emit float call float @dx.scalar(i32 200, i32 %q)
      %errs = icmp eq i32 %id, 9
      br i1 %errs, label %candidate, label %end
    candidate:
      emit i32 call i32 @dx.scalar(i32 204, i32 %q)
      br label %end
    end:)"),
                      {{"t0", kScene}}};
  run(module, 8, nothing());
  EXPECT_THAT(found(), IsEmpty());
  run(module, 16, nothing());
  EXPECT_THAT(found(), ElementsAre("query-order 9"));
}

TEST_P(CheckedTranslation, AnUndefinedValueLeavesAPayloadUnwritten) {
  const char* stored = R"(
      store i32 undef, ptr %payload
      br i1 %writes, label %write, label %trace
    write:
      store i32 1, ptr %payload
      br label %trace
    trace:)";
  const char* throughPhis = R"(
      br label %choose
    choose:
      br i1 %writes, label %write, label %join
    write:
      br label %join
    join:
      %maybe = phi i32 [undef, %choose], [1, %write]
      br label %trace
    trace:
      %field = phi i32 [%maybe, %join]
      store i32 %field, ptr %payload)";
  const Shader miss = Module{.body = "emit i32 load i32, ptr %payload", .kind = kMiss}.read().value();
  for (const char* filling : {stored, throughPhis}) {
    SCOPED_TRACE(filling);
    openFreshDevice();
    const Module camera{
        .body = text("%payload = alloca [2 x i32]\n%writes = icmp ult i32 %id, 2", filling, R"(
      call void @dx.traceRay(i32 157, %H %t0, i32 0, i32 255, i32 0, i32 0, i32 0, )",
                     kRay, ", ptr %payload)"),
        .slots = {{"t0", kScene}},
        .kind = kRayGeneration};
    const Program program = Program::create(device, Pipeline{{camera.read().value()}, {{miss}}}).value();
    EXPECT_EQ(run(program, 2, 1, nothing())[1], row(1));
    EXPECT_THAT(found(), IsEmpty());
    run(program, 3, 1, nothing());
    EXPECT_THAT(found(), ElementsAre("unwritten-payload 2"));
  }
}

TEST_P(CheckedTranslation, PayloadsOfOneSizeMayDifferInType) {
  const Module camera{.body = text(R"(
      %payload = alloca {<2 x float>}
      store <2 x float> zeroinitializer, ptr %payload
      call void @dx.traceRay(i32 157, %H %t0, i32 0, i32 255, i32 0, i32 0, i32 0, )",
                                   kRay, ", ptr %payload)"),
                      .slots = {{"t0", kScene}},
                      .kind = kRayGeneration};
  auto missWith = [&](const char* second) {
    const Module miss{.body = text("%first = getelementptr {float, ", second,
                                   "}, ptr %payload, i32 0, i32 0\nemit float load float, ptr %first"),
                      .kind = kMiss};
    run(Program::create(device, Pipeline{{camera.read().value()}, {{miss.read().value()}}}).value(), 1, 1,
        nothing());
    return found();
  };
  EXPECT_THAT(missWith("float"), IsEmpty());
  EXPECT_THAT(missWith("i32"), ElementsAre("payload-type 0"));
}

TEST_P(CheckedTranslation, APayloadOfMinimumPrecisionHasTheSizeThatItsMetadataStates) {
  const Module camera{.body = text(R"(
      %all = alloca {[2 x half], i32}
      %payload = getelementptr {[2 x half], i32}, ptr %all, i32 0, i32 0
      %table = load [2 x half], ptr @table
      store [2 x half] %table, ptr %payload
      call void @dx.traceRay(i32 157, %H %t0, i32 0, i32 255, i32 0, i32 0, i32 0, )",
                                   kRay, ", ptr %payload)"),
                      .slots = {{"t0", kScene}},
                      .globals = "@table = constant [2 x half] [half 1.0, half -2.0]",
                      .kind = kRayGeneration,
                      .hasNative16Bits = false};
  const Module miss{
      .body = "%second = getelementptr half, ptr %payload, i32 1\nemit half load half, ptr %second",
      .kind = kMiss,
      .hasNative16Bits = false};
  const Program program =
      Program::create(device, Pipeline{{camera.read().value()}, {{miss.read().value()}}}).value();
  EXPECT_EQ(run(program, 1, 1, nothing())[0], row(0xc000));
  EXPECT_THAT(found(), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Dxil, CheckedTranslation, testing::Values("host"));

}  // namespace
}  // namespace raylathe::test

// IDs, waves and quads. A wave has eight lanes.
#include "dxil/fixture.h"

namespace raylathe::test {
namespace {

TEST_P(Translation, WavesCountOnlyActiveLanes) {
  std::vector<Row> rows = run({R"(
      %lane = call i32 @dx.waveGetLaneIndex(i32 111)
      %bit = shl i32 1, %lane
      %chosen = and i32 %bit, 222
      %isActive = icmp ne i32 %chosen, 0
      br i1 %isActive, label %active, label %done
    active:
      %x = sub i32 %id, 3
      %f = sitofp i32 %x to float
      %wide = sext i32 %x to i64
      %isOdd = trunc i32 %id to i1
      %isLarge = icmp ugt i32 %id, 8
      %kind = urem i32 %id, 3
      emit i1 call i1 @dx.waveIsFirstLane(i32 110)
      emit i32 call i32 @dx.waveGetLaneCount(i32 112)
      emit i1 call i1 @dx.waveAnyTrue(i32 113, i1 %isLarge)
      emit i1 call i1 @dx.waveAllTrue(i32 114, i1 %isLarge)
      emit i1 call i1 @dx.waveActiveAllEqual(i32 115, i1 %isLarge)
      emit i1 call i1 @dx.waveActiveAllEqual(i32 115, float %f)
      %ballot = call %Four @dx.waveActiveBallot(i32 116, i1 %isOdd)
      emit i32 extractvalue %Four %ballot, 0
      emit float call float @dx.waveReadLaneAt(i32 117, float %f, i32 6)
      emit i64 call i64 @dx.waveReadLaneFirst(i32 118, i64 %wide)
      emit float call float @dx.waveActiveOp(i32 119, float %f, i8 0, i8 0)
      emit i32 call i32 @dx.waveActiveOp(i32 119, i32 %x, i8 2, i8 0)
      emit i32 call i32 @dx.waveActiveOp(i32 119, i32 %x, i8 3, i8 1)
      emit float call float @dx.waveActiveOp(i32 119, float %f, i8 3, i8 0)
      emit i32 call i32 @dx.waveActiveBit(i32 120, i32 %x, i8 2)
      emit i32 call i32 @dx.wavePrefixOp(i32 121, i32 %id, i8 1, i8 1)
      emit i32 call i32 @dx.waveAllOp(i32 135, i1 %isOdd)
      emit i32 call i32 @dx.wavePrefixOp(i32 136, i1 %isOdd)
      %match = call %Four @dx.waveMatch(i32 165, i32 %kind)
      %same = extractvalue %Four %match, 0
      emit i32 add i32 %same, 0
      emit float call float @dx.waveMultiPrefixOp(i32 166, float %f, i32 %same, i32 0, i32 0, i32 0, i8 0, i8 0)
      emit i32 call i32 @dx.waveMultiPrefixOp(i32 166, i32 %id, i32 -1, i32 0, i32 0, i32 0, i8 1, i8 1)
      emit i32 call i32 @dx.waveMultiPrefixBitCount(i32 167, i1 %isOdd, i32 %same, i32 0, i32 0, i32 0)
      br label %done
    done:)"},
                              16);
  const std::vector<int> lanes{1, 2, 3, 4, 6, 7};
  for (int first : {0, 8})
    for (int lane : lanes) {
      int id = first + lane, sum = 0, parity = 0, product = 1, odd = 0, same = 0, sameSum = 0, common = -1,
          sameOdd = 0;
      uint32_t largest = 0;
      for (int other : lanes) {
        int x = first + other - 3;
        bool isSame = (first + other) % 3 == id % 3;
        sum += x, parity ^= x, same |= isSame << other;
        largest = std::max<uint32_t>(largest, x);
        if (other >= lane) continue;
        product *= first + other, common &= first + other, odd += other % 2;
        if (isSame) sameSum += x, sameOdd += other % 2;
      }
      EXPECT_EQ(rows[id], row(lane == 1, 8, first > 0, first > 0, true, false, 0b1000'1010, first + 3.f,
                              int64_t{first - 2}, float(sum), first - 2, largest, first + 4.f, parity,
                              product, 3, odd, same, float(sameSum), common, sameOdd));
    }
}

TEST_P(Translation, ABlockThatBreaksRunsInItsOwnIteration) {
  Module module{R"(
      %hidden = load i32, ptr @dx.break.cond
      %breaks = icmp eq i32 %hidden, 0
      %kind = urem i32 %id, 3
      br label %loop
    loop:
      %first = call i32 @dx.waveReadLaneFirst(i32 118, i32 %kind)
      %isMine = icmp eq i32 %first, %kind
      br i1 %isMine, label %serve, label %again
    serve:
      emit i32 call i32 @dx.waveActiveOp(i32 119, i32 %id, i8 0, i8 1)
      br i1 %breaks, label %done, label %again
    again:
      br label %loop
    done:)"};
  module.globals = "@dx.break.cond = internal constant [1 x i32] zeroinitializer";
  std::vector<Row> rows = run(module, 8);
  for (int id = 0; id < 8; ++id) EXPECT_EQ(rows[id], row(std::array{0 + 3 + 6, 1 + 4 + 7, 2 + 5}[id % 3]));
}

TEST_P(Translation, QuadsAreSquaresOfAWorkgroupWithEvenSidesAndElseRuns) {
  Module module{R"(
    %x = call i32 @dx.threadId(i32 93, i32 0)
    %y = call i32 @dx.threadIdInGroup(i32 95, i32 1)
    emit i32 add i32 %x, 0
    emit i32 add i32 %y, 0
    emit i32 call i32 @dx.quadOp(i32 123, i32 %id, i8 0)
    emit i32 call i32 @dx.quadOp(i32 123, i32 %id, i8 1)
    emit i32 call i32 @dx.quadOp(i32 123, i32 %id, i8 2)
    emit i32 call i32 @dx.quadReadLaneAt(i32 122, i32 %id, i32 2)
    %isSeven = icmp eq i32 %id, 7
    %isSmall = icmp ult i32 %id, 9
    emit i1 call i1 @dx.quadVote(i32 222, i1 %isSeven, i8 0)
    emit i1 call i1 @dx.quadVote(i32 222, i1 %isSmall, i8 1)
    %square = mul i32 %id, %id
    %f = uitofp i32 %square to float
    emit float call float @dx.unary(i32 83, float %f)
    emit float call float @dx.unary(i32 84, float %f)
    emit float call float @dx.unary(i32 85, float %f)
    emit float call float @dx.unary(i32 86, float %f))"};
  for (auto [width, height] : {std::pair{6, 4}, {24, 1}}) {
    module.workgroup = {uint32_t(width), uint32_t(height)};
    std::vector<Row> rows = run(module, {width, height});
    int down = height > 1 ? width : 2;
    for (int id = 0; id < 24; ++id) {
      int right = id % 2, lower = id / down % 2, corner = id - right - lower * down;
      auto at = [&](int x, int y) { return corner + x + y * down; };
      auto change = [](int from, int to) { return float(to * to - from * from); };
      EXPECT_EQ(rows[id], row(id % width, id / width, at(!right, lower), at(right, !lower),
                              at(!right, !lower), at(0, 1), at(1, 1) == 7, at(1, 1) < 9,
                              change(at(0, 0), at(1, 0)), change(at(0, 0), at(0, 1)),
                              change(at(0, lower), at(1, lower)), change(at(right, 0), at(right, 1))));
    }
  }
}

TEST(Derivatives, BecomeShufflesOnAGpu) {
  Shader shader = Module{"%f = uitofp i32 %id to float\nemit float call float @dx.unary(i32 85, float %f)"}
                      .read()
                      .value();
  EXPECT_THAT(listCode({&shader, 1}, Listing::Assembly, "ptx").value()[0], HasSubstr("shfl.sync"));
}

TEST_P(Translation, AWaveSizeMustIncludeTheDevicesIfLanesWorkTogether) {
  Module module{.body = R"(
      emit i32 call i32 @dx.groupId(i32 94, i32 0)
      emit i32 call i32 @dx.waveGetLaneIndex(i32 111)
      emit i32 call i32 @dx.waveGetLaneCount(i32 112)
      )",
                .workgroup = {64, 1},
                .properties = ", i32 11, !{i32 32}"};
  EXPECT_EQ(run(module, 128)[125], row(1, 29, 32));
  module.body += "emit i32 call i32 @dx.waveAllOp(i32 135, i1 true)";
  Module ranged = module;
  ranged.properties = ", i32 23, !{i32 4, i32 16, i32 0}";
  EXPECT_EQ(run(ranged, 128)[125], row(1, 5, 8, 8));
  EXPECT_THAT(errorOf(Program::create(device, module.read().value())),
              HasSubstr("a wave size of 32 is not supported: this device's subgroups have 8 lanes"));
}

}  // namespace
}  // namespace raylathe::test

// Workgroup memory that is reached through variable pointers, or through blocks that overlap.
#include "execution/execution.h"

namespace rl::test {
namespace {

// Twelve invocations each write their index plus 100 to `first` and plus 200 to `second`, wait for the
// others, and then put out the word at %pointer.
constexpr const char* kTwoArrays = R"(
  OpCapability Shader
  OpCapability VariablePointers
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %main "main" %index %output %first %second %kept
  OpExecutionMode %main LocalSize 12 1 1
  OpDecorate %index BuiltIn LocalInvocationIndex
  OpDecorate %words ArrayStride 4
  OpDecorate %toShared ArrayStride 4
  OpDecorate %block Block
  OpMemberDecorate %block 0 Offset 0
  OpDecorate %output DescriptorSet 0
  OpDecorate %output Binding 0
  %void = OpTypeVoid
  %function = OpTypeFunction %void
  %bool = OpTypeBool
  %uint = OpTypeInt 32 0
  %u0 = OpConstant %uint 0
  %u2 = OpConstant %uint 2
  %u5 = OpConstant %uint 5
  %u12 = OpConstant %uint 12
  %u100 = OpConstant %uint 100
  %u200 = OpConstant %uint 200
  %far = OpConstant %uint 1000000
  %semantics = OpConstant %uint 0x108
  %array = OpTypeArray %uint %u12
  %words = OpTypeRuntimeArray %uint
  %block = OpTypeStruct %words
  %toInput = OpTypePointer Input %uint
  %toBlock = OpTypePointer StorageBuffer %block
  %toWord = OpTypePointer StorageBuffer %uint
  %toArray = OpTypePointer Workgroup %array
  %toShared = OpTypePointer Workgroup %uint
  %toPointer = OpTypePointer Private %toArray
  %null = OpConstantNull %toShared
  %index = OpVariable %toInput Input
  %output = OpVariable %toBlock StorageBuffer
  %first = OpVariable %toArray Workgroup
  %second = OpVariable %toArray Workgroup
  %kept = OpVariable %toPointer Private %second
  %main = OpFunction %void None %function
  %entry = OpLabel
  %initial = OpLoad %toArray %kept
  %i = OpLoad %uint %index
  %low = OpULessThan %bool %i %u5
  %a = OpAccessChain %toShared %first %i
  %b = OpAccessChain %toShared %initial %i
  %forA = OpIAdd %uint %i %u100
  %forB = OpIAdd %uint %i %u200
  OpStore %a %forA
  OpStore %b %forB
  OpControlBarrier %u2 %u2 %semantics
  BODY
  %word = OpLoad %uint %pointer
  %place = OpAccessChain %toWord %output %u0 %i
  OpStore %place %word
  OpReturn
  OpFunctionEnd)";

class WorkgroupPointers : public Execution {
 protected:
  void expectWords(const std::string& body, uint32_t (*expected)(uint32_t index)) {
    std::span<uint32_t> words = rig_.bindOutput<uint32_t>(0, 12);
    rig_.dispatch(*rig_.compile(assemble(substitute(kTwoArrays, "BODY", body))));
    for (uint32_t i = 0; i < 12; ++i) EXPECT_EQ(words[i], expected(i)) << "invocation " << i;
  }
};
RL_ON_EACH_TARGET(WorkgroupPointers);

TEST_P(WorkgroupPointers, EachLaneChoosesAVariable) {
  expectWords("%pointer = OpSelect %toShared %low %a %b", [](uint32_t i) { return i + (i < 5 ? 100 : 200); });
}

TEST_P(WorkgroupPointers, ArithmeticMovesByElements) {
  expectWords(R"(%start = OpAccessChain %toShared %second %u0
                 %distance = OpPtrDiff %uint %b %start
                 %half = OpUDiv %uint %distance %u2
                 %pointer = OpPtrAccessChain %toShared %start %half)",
              [](uint32_t i) { return 200 + i / 2; });
}

TEST_P(WorkgroupPointers, NoVariableIsAtNull) {
  expectWords(R"(%maybe = OpSelect %toShared %low %null %b
                 %isNull = OpPtrEqual %bool %maybe %null
                 %pointer = OpSelect %toShared %isNull %a %maybe)",
              [](uint32_t i) { return i + (i < 5 ? 100 : 200); });
}

TEST_P(WorkgroupPointers, AnAccessPastTheEndGoesToTheStart) {
  expectWords("%pointer = OpPtrAccessChain %toShared %a %far", [](uint32_t) { return 200u; });
}

TEST_P(WorkgroupPointers, BlocksOverlapAndFollowTheirLayouts) {
  auto emitted = run(R"(
    #extension GL_EXT_shared_memory_block : require
    shared Bytes { uint8_t bytes[320]; };
    layout(std140) shared Spread { layout(offset = 16) uint spread[19]; };
    void main() {
      for (uint i = gl_LocalInvocationIndex; i < 320; i += 20) bytes[i] = uint8_t(i);
      barrier();
      emit(spread[id % 19]);
    })");
  expectEach(emitted, [](uint32_t id) { return Words{16 * (1 + id % 19) % 256 * 0x01010101 + 0x03020100}; });
}

}  // namespace
}  // namespace rl::test

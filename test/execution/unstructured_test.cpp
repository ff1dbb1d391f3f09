// Random jumps between blocks, which no structured language can write: loops with several entries, and edges
// that leave many at once.
#include <random>
#include <sstream>

#include "execution/execution.h"
#include "support/seeds.h"

namespace rl::test {
namespace {

constexpr uint32_t kInvocations = 37;
constexpr uint32_t kVariables = 3;
constexpr uint32_t kMostBackwardJumps = 12;

constexpr const char* kPrologue = R"(
  OpCapability Shader
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %main "main" %index %buffer
  OpExecutionMode %main LocalSize 37 1 1
  OpDecorate %index BuiltIn LocalInvocationIndex
  OpDecorate %Words ArrayStride 4
  OpDecorate %Buffer Block
  OpMemberDecorate %Buffer 0 Offset 0
  OpDecorate %buffer DescriptorSet 0
  OpDecorate %buffer Binding 0
  %void = OpTypeVoid
  %action = OpTypeFunction %void
  %bool = OpTypeBool
  %uint = OpTypeInt 32 0
  %Words = OpTypeRuntimeArray %uint
  %Buffer = OpTypeStruct %Words
  %BufferPointer = OpTypePointer StorageBuffer %Buffer
  %WordPointer = OpTypePointer StorageBuffer %uint
  %InputPointer = OpTypePointer Input %uint
  %LocalPointer = OpTypePointer Function %uint
  %buffer = OpVariable %BufferPointer StorageBuffer
  %index = OpVariable %InputPointer Input
)";

// variables[target] = 5 * variables[target] + variables[source], and then a jump that a bit of it chooses.
struct Block {
  uint32_t target, source, bit;
  bool logs;  // adds the result to the invocation's word of the buffer
  uint32_t next[2];
};

// Variable 0 starts as the invocation's index, 1 as a word that all invocations read, and the others as zero.
class Maze {
 public:
  explicit Maze(uint32_t seed) {
    std::mt19937 random(seed);
    auto below = [&](uint32_t limit) { return uint32_t(random() % limit); };
    blocks_.resize(3 + below(10));
    for (uint32_t here = 0; Block& block : blocks_) {
      uint32_t target = below(kVariables), forward = here + 1 + below(std::min(3u, end() - here));
      // Variable 1 takes nothing from the others, so some branches are uniform.
      block = {target,
               target == 1 ? 1 : below(kVariables),
               1u << below(4),
               below(2) == 0,
               {forward, below(end() + 1)}};
      ++here;
    }
  }

  uint32_t interpret(uint32_t id, uint32_t common) const {
    uint32_t variables[kVariables] = {id, common}, log = 0, jumps = 0;
    for (uint32_t here = 0; here != end();) {
      const Block& block = blocks_[here];
      uint32_t value = variables[block.target] = 5 * variables[block.target] + variables[block.source];
      if (block.logs) log = 5 * log + value;
      bool mayJump = block.next[1] > here || ++jumps < kMostBackwardJumps;
      here = block.next[mayJump && (value & block.bit)];
    }
    for (uint32_t value : variables) log = 5 * log + value;
    return log;
  }

  std::string assembly() const {
    std::ostringstream out;
    out << kPrologue;
    for (uint32_t i = 0; i <= kInvocations; ++i) out << "%u" << i << " = OpConstant %uint " << i << '\n';
    out << "%main = OpFunction %void None %action\n %start = OpLabel\n";
    for (uint32_t i = 0; i < kVariables; ++i)
      out << "%v" << i << " = OpVariable %LocalPointer Function %u0\n";
    out << R"(%jumps = OpVariable %LocalPointer Function %u0
              %id = OpLoad %uint %index
              %log = OpAccessChain %WordPointer %buffer %u0 %id
              %last = OpAccessChain %WordPointer %buffer %u0 %u37
              %common = OpLoad %uint %last
              OpStore %v0 %id
              OpStore %v1 %common
              OpBranch %b0
              )";
    for (uint32_t here = 0; here < end(); ++here) out << assemblyOf(here);
    out << "%b" << end() << " = OpLabel\n";
    for (uint32_t i = 0; i < kVariables; ++i) out << mix("%log", variable(i), "%final" + std::to_string(i));
    out << "OpReturn\n OpFunctionEnd\n";
    return out.str();
  }

 private:
  uint32_t end() const { return blocks_.size(); }
  static std::string variable(uint32_t index) { return "%v" + std::to_string(index); }

  static std::string mix(const std::string& target, const std::string& source, const std::string& result) {
    constexpr const char* kText = R"(RESULT_old = OpLoad %uint TARGET
                                     RESULT_other = OpLoad %uint SOURCE
                                     RESULT_scaled = OpIMul %uint RESULT_old %u5
                                     RESULT = OpIAdd %uint RESULT_scaled RESULT_other
                                     OpStore TARGET RESULT
                                     )";
    return substitute(substitute(substitute(kText, "TARGET", target), "SOURCE", source), "RESULT", result);
  }

  std::string assemblyOf(uint32_t here) const {
    const Block& block = blocks_[here];
    std::ostringstream out;
    out << "%b# = OpLabel\n" << mix(variable(block.target), variable(block.source), "%value#");
    if (block.logs) out << mix("%log", variable(block.target), "%logged#");
    out << "%bit# = OpBitwiseAnd %uint %value# %u" << block.bit << R"(
           %isSet# = OpINotEqual %bool %bit# %u0
           %before# = OpLoad %uint %jumps
           %after# = OpIAdd %uint %before# %u1
           %mayJump# = OpULessThan %bool %after# %u)"
        << kMostBackwardJumps << R"(
           %goesBack# = OpLogicalAnd %bool %isSet# %mayJump#
           )"
        << (block.next[1] > here ? "OpBranchConditional %isSet#"
                                 : "OpStore %jumps %after#\n OpBranchConditional %goesBack#")
        << " %b" << block.next[1] << " %b" << block.next[0] << '\n';
    return substitute(out.str(), "#", std::to_string(here));
  }

  std::vector<Block> blocks_;
};

using Unstructured = Execution;
RL_ON_EACH_TARGET(Unstructured);

TEST_P(Unstructured, JumpsAgreeWithAnInterpreter) {
  forEachSeed(80, [&](uint32_t seed) {
    Maze maze(seed);
    std::span words = rig_.bindOutput<uint32_t>(0, kInvocations + 1);
    words.back() = hash(seed);
    rig_.dispatch(*rig_.compile(assemble(maze.assembly(), /*validates=*/false)));
    for (uint32_t id = 0; id < kInvocations; ++id)
      ASSERT_EQ(words[id], maze.interpret(id, words.back())) << "invocation " << id;
  });
}

}  // namespace
}  // namespace rl::test

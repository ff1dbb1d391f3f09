// The shape of the IR for accesses, loops and debug lines. Offsets follow GLSL's layout rules.
#include <llvm/IR/DebugInfoMetadata.h>

#include "spirv/modules.h"

namespace rl::spirv {
namespace {

using testing::ElementsAre;

class Code : public testing::Test, public Reading {
 protected:
  struct BufferLoad {
    llvm::LoadInst* load;
    uint64_t offset;
  };

  std::vector<BufferLoad> bufferLoads() {
    std::vector<BufferLoad> found;
    for (llvm::LoadInst* load : all<llvm::LoadInst>()) {
      llvm::APInt offset(64, 0);
      llvm::Value* base = load->getPointerOperand()->stripAndAccumulateConstantOffsets(
          module().getDataLayout(), offset, true);
      if (auto* access = llvm::dyn_cast<ir::BufferAddressOp>(base))
        found.push_back(
            {load, llvm::cast<llvm::ConstantInt>(access->offset())->getZExtValue() + offset.getZExtValue()});
    }
    return found;
  }

  // Whether each load from a buffer may be repeated or dropped.
  std::vector<std::string> loadKinds() {
    std::vector<std::string> kinds;
    for (auto [load, offset] : bufferLoads())
      kinds.emplace_back(load->hasMetadata(llvm::LLVMContext::MD_invariant_load) ? "invariant"
                         : load->isVolatile()                                    ? "volatile"
                                                                                 : "plain");
    return kinds;
  }

  std::vector<uint64_t> offsetsReadBy(const std::string& source) {
    read(compileGlsl(source));
    std::vector<uint64_t> offsets;
    for (BufferLoad load : bufferLoads()) offsets.push_back(load.offset);
    return offsets;
  }
};

TEST_F(Code, MatricesFollowTheirLayout) {
  EXPECT_THAT(offsetsReadBy(R"(
    layout(binding = 0, std140) uniform U { float pad; mat2 columns; layout(row_major) mat2x3 rows[2]; };
    void main() { mat2 a = columns; mat2x3 b = rows[1]; vec3 c = rows[0][1]; float d = rows[0][1].z; })"),
              ElementsAre(16, 20, 32, 36, /*b*/ 96, 112, 128, 100, 116, 132, /*c*/ 52, 68, 84, /*d*/ 84));
}

TEST_F(Code, AStructureIsOneAccess) {
  EXPECT_THAT(offsetsReadBy(R"(
    struct S { uint8_t a; vec3 b; float16_t c; bool d; double e; };
    layout(binding = 0, scalar) buffer B { S items[]; };
    void main() { S s = items[2]; })"),
              ElementsAre(64, 68, 72, 76, 80, 84, 88));
  ASSERT_EQ(all<ir::BufferAddressOp>().size(), 1);
  EXPECT_EQ(all<ir::BufferAddressOp>()[0]->size(), 32);
}

TEST_F(Code, AnAccessWiderThanTheSparePageIsSplit) {
  read(assemble(Assembly{
      .preamble = "OpDecorate %array ArrayStride 3000",
      .declarations =
          "%array = OpTypeArray %uint %u3\n%block = OpTypeStruct %array\n"
          "%pointer = OpTypePointer StorageBuffer %block\n%buffer = OpVariable %pointer StorageBuffer",
      .body = "%all = OpLoad %block %buffer"}));
  EXPECT_THAT(bufferLoads(),
              ElementsAre(testing::Field(&BufferLoad::offset, 0), testing::Field(&BufferLoad::offset, 3000),
                          testing::Field(&BufferLoad::offset, 6000)));
  EXPECT_EQ(all<ir::BufferAddressOp>().size(), 2);
}

TEST_F(Code, QualifiersDecideWhatMayBeRepeatedOrDropped) {
  read(compileGlsl(R"(
    layout(binding = 0) uniform A { int a; };
    layout(binding = 1) readonly buffer B { int b; };
    layout(binding = 2) buffer C { int c; coherent int d; };
    layout(binding = 3) readonly volatile buffer E { int e; };
    void main() { int sum = a + b + c + d + e; })"));
  EXPECT_THAT(loadKinds(), ElementsAre("invariant", "invariant", "plain", "volatile", "volatile"));
}

TEST_F(Code, MemoryOperandsOverrideAReadOnlyBuffer) {
  read(assemble(Assembly{.preamble = "OpDecorate %buffer NonWritable",
                         .declarations =
                             "%block = OpTypeStruct %uint\n%pointer = OpTypePointer StorageBuffer %block\n"
                             "%buffer = OpVariable %pointer StorageBuffer",
                         .body = "%a = OpLoad %block %buffer\n%b = OpLoad %block %buffer NonPrivatePointer\n"
                                 "%c = OpLoad %block %buffer Volatile\n"
                                 "%d = OpLoad %block %buffer MakePointerVisible|NonPrivatePointer %u1"}));
  EXPECT_THAT(loadKinds(), ElementsAre("invariant", "plain", "volatile", "volatile"));
}

TEST_F(Code, EachSideOfACopyHasItsOwnMemoryOperands) {
  auto volatileSidesWith = [&](const std::string& operands) {
    read(assemble(Assembly{.declarations =
                               "%pointer = OpTypePointer Workgroup %uint\n"
                               "%to = OpVariable %pointer Workgroup\n%from = OpVariable %pointer Workgroup",
                           .body = "OpCopyMemory %to %from " + operands}));
    return std::pair(all<llvm::StoreInst>().back()->isVolatile(), all<llvm::LoadInst>().back()->isVolatile());
  };
  EXPECT_EQ(volatileSidesWith(""), std::pair(false, false));
  EXPECT_EQ(volatileSidesWith("Volatile"), std::pair(true, true));
  EXPECT_EQ(volatileSidesWith("Volatile None"), std::pair(true, false));
  EXPECT_EQ(volatileSidesWith("Aligned 4 Volatile"), std::pair(false, true));
}

TEST_F(Code, ABarrierHasFencesIfItOrdersMemoryForMoreThanThoseWhoWait) {
  const std::string device = "%u1", workgroup = "%u2", subgroup = "%u3";
  auto fencesOf = [&](const std::string& waiting, const std::string& memory) {
    read(assemble(Assembly{.declarations = "%acquireRelease = OpConstant %uint 0x108",
                           .body = "OpControlBarrier " + waiting + " " + memory + " %acquireRelease"}));
    return all<llvm::FenceInst>().size();
  };
  EXPECT_EQ(fencesOf(subgroup, subgroup), 0);
  EXPECT_EQ(fencesOf(subgroup, workgroup), 2);
  EXPECT_EQ(fencesOf(subgroup, device), 2);
  EXPECT_EQ(fencesOf(workgroup, workgroup), 0);
  EXPECT_EQ(fencesOf(workgroup, device), 2);
}

TEST_F(Code, LargeArraysAreCopiedByLoops) {
  read(compileGlsl(R"(
    layout(binding = 0, std140) buffer B { vec2 from[100][100]; vec2 to[100][100]; };
    void main() { vec2 copy[100][100] = from; to = copy; })"));
  EXPECT_LT(shader().getInstructionCount(), 200);
}

TEST_F(Code, AConstantArrayIsATableInTheNaturalLayout) {
  read(compileGlsl(R"(
    struct S { uint8_t a; bool b; float c; };
    const S kTable[2] = S[](S(uint8_t(7), true, 1.0), S(uint8_t(9), false, -2.0));
    void main() { float c = kTable[gl_LocalInvocationIndex].c; })"));
  ASSERT_EQ(module().global_size(), 1);
  llvm::StringRef bytes =
      llvm::cast<llvm::ConstantDataArray>(module().global_begin()->getInitializer())->getRawDataValues();
  Words words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  EXPECT_THAT(words, ElementsAre(7, 1, 0x3f800000, 9, 0, 0xc0000000));
}

TEST_F(Code, ExitsStayInTheirLoopsOnlyForCrossLaneInstructionsAndAtomics) {
  auto neversWith = [&](const std::string& statement) {
    read(
        compileGlsl("shared int n; void main() { for (int i = 0; i < n; ++i) for (int j = 0; j < n; ++j) {"
                    "if (j == 1) {" +
                    statement + " break; } if (j == 2) return; } }"));
    return all<ir::OpCall<ir::Op::Never>>().size();
  };
  EXPECT_EQ(neversWith("n = 0;"), 0);
  // Each loop's test and the break leave one loop, and the return two.
  EXPECT_EQ(neversWith("n = subgroupBroadcastFirst(j);"), 5);
  EXPECT_EQ(neversWith("atomicExchange(n, 0);"), 5);
}

TEST_F(Code, ALoopWhoseCrossLaneInstructionComesBeforeAnyChoiceCanBeUnrolled) {
  read(compileGlsl(R"(shared int n;
                      void main() { for (int i = 0; i < 3; ++i) if (subgroupBroadcastFirst(n) > i) n = 0; })"));
  EXPECT_THAT(all<ir::OpCall<ir::Op::Never>>(), testing::IsEmpty());
}

TEST_F(Code, PreciseOperationsAreNotFused) {
  read(compileGlsl("shared float x; void main() { float loose = x * x; precise float tight = x + x; }"));
  auto operations = all<llvm::BinaryOperator>();
  ASSERT_EQ(operations.size(), 2);
  EXPECT_TRUE(operations[0]->hasAllowContract());
  EXPECT_FALSE(operations[1]->hasAllowContract());
}

TEST_F(Code, BothKindsOfDebugLineBecomeLocations) {
  for (const char* flag : {"-g", "-gV"}) {
    read(compileGlsl("layout(binding = 0) buffer B { int x; };\nvoid main() {\n\n  atomicAdd(x, 1);\n}",
                     "comp", flag));
    const llvm::DebugLoc& location = all<llvm::AtomicRMWInst>()[0]->getDebugLoc();
    ASSERT_TRUE(location) << flag;
    EXPECT_EQ(location.getLine(), 4) << flag;
    EXPECT_THAT(location->getFilename().str(), testing::EndsWith(".comp")) << flag;
  }
}

TEST_F(Code, NvidiaInstructionsFindTheirPayloadByLocation) {
  read(compileFile("nvidia.rgen"));
  EXPECT_EQ(all<ir::TraceOp>()[0]->payload()->getName(), "second");
  EXPECT_EQ(all<ir::CallOp>()[0]->data()->getName(), "data");
}

}  // namespace
}  // namespace rl::spirv

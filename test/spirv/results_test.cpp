// Instructions on constants, above all where SPIR-V leaves the result open and docs/spirv.md defines it.
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "spirv/modules.h"

namespace rl::spirv {
namespace {

// The bits of %result, which is of type `type`.
Words storedBits(const std::string& type, Assembly parts) {
  parts.declarations +=
      "%pointer = OpTypePointer Workgroup %" + type + "\n%out = OpVariable %pointer Workgroup";
  parts.body += "\nOpStore %out %result";
  Reading reading;
  reading.read(assemble(parts));
  reading.foldConstants();
  Words bits;
  for (llvm::StoreInst* store : reading.all<llvm::StoreInst>()) {
    llvm::Value* value = store->getValueOperand();
    if (auto* real = llvm::dyn_cast<llvm::ConstantFP>(value))
      bits.push_back(real->getValue().bitcastToAPInt().getZExtValue());
    if (auto* integer = llvm::dyn_cast<llvm::ConstantInt>(value)) bits.push_back(integer->getZExtValue());
  }
  return bits;
}

// The bits of a result of type `type`. In `instruction`, an operand such as int:-1 or vec2:1:2 is a constant.
Words evaluate(const std::string& type, const std::string& instruction) {
  std::string constants;
  int count = 0;
  std::function<std::string(const std::string&, llvm::ArrayRef<llvm::StringRef>)> declare =
      [&](const std::string& kind, llvm::ArrayRef<llvm::StringRef> numbers) {
        std::string operands = numbers.size() == 1 ? numbers[0].str() : "";
        size_t step = kind == "mat2" ? 2 : 1;
        for (size_t i = 0; numbers.size() > 1 && i < numbers.size(); i += step)
          operands += declare(step == 2 ? "vec2" : "float", numbers.slice(i, step)) + " ";
        std::string id = "%c" + std::to_string(count++);
        constants += id + (numbers.size() == 1 ? " = OpConstant %" : " = OpConstantComposite %") + kind +
                     " " + operands + "\n";
        return id;
      };
  std::string body = "%result = ";
  for (llvm::StringRef token : llvm::split(instruction, ' ')) {
    llvm::SmallVector<llvm::StringRef> pieces;
    token.split(pieces, ':');
    body +=
        (pieces.size() == 1 ? token.str() : declare(pieces[0].str(), llvm::ArrayRef(pieces).drop_front())) +
        " ";
  }
  return storedBits(type, {.declarations = "%pair = OpTypeStruct %uint %uint\n" + constants, .body = body});
}

// `instruction` has its opcode and operands; an opcode that does not start with Op is from GLSL.std.450.
template <class Number>
void expectResult(const std::string& type, llvm::StringRef instruction, const std::vector<Number>& expected) {
  auto [opcode, operands] = instruction.split(' ');
  std::string start =
      opcode.starts_with("Op") ? opcode.str() + " %" + type : "OpExtInst %" + type + " %glsl " + opcode.str();
  std::vector<Number> actual;
  for (uint32_t bits : evaluate(type, start + " " + operands.str()))
    actual.push_back(std::bit_cast<Number>(bits));
  EXPECT_EQ(actual, expected) << instruction.str();
}

void expectInt(const char* instruction, int32_t expected) {
  expectResult<int32_t>("int", instruction, {expected});
}
void expectBits(const char* instruction, uint32_t expected) {
  expectResult<uint32_t>("uint", instruction, {expected});
}
void expectFloat(const char* instruction, float expected) {
  expectResult<float>("float", instruction, {expected});
}

TEST(Results, DivisionNeverTraps) {
  expectInt("OpSDiv int:7 int:0", 7);
  expectInt("OpSDiv int:-2147483648 int:-1", INT32_MIN);
  expectInt("OpSRem int:-2147483648 int:-1", 0);
  expectInt("OpUMod int:7 int:0", 0);
}

TEST(Results, RemaindersTakeTheRightSign) {
  expectInt("OpSRem int:-7 int:3", -1);
  expectInt("OpSMod int:-7 int:3", 2);
  expectInt("OpSMod int:7 int:-3", -2);
  expectInt("OpSMod int:6 int:-3", 0);
  expectFloat("OpFRem float:-7 float:3", -1);
  expectFloat("OpFMod float:-7 float:3", 2);
}

TEST(Results, ConversionsSaturate) {
  expectBits("OpConvertFToU float:5e9", UINT32_MAX);
  expectBits("OpConvertFToU float:-1", 0);
  expectInt("OpConvertFToS float:-5e9", INT32_MIN);
  expectInt("OpConvertFToS float:0x1.8p128", 0);  // NaN
  expectFloat("OpQuantizeToF16 float:1e-6", 0);
  expectFloat("OpQuantizeToF16 float:2049.5", 2050);
  expectFloat("OpQuantizeToF16 float:1e6", INFINITY);
}

TEST(Results, ADecorationRoundsOneConversionTowardsZero) {
  EXPECT_EQ(
      storedBits("float", {.preamble = "OpDecorate %narrow FPRoundingMode RTZ",
                           .declarations = "%half = OpTypeFloat 16\n%x = OpConstant %float 2049.5\n",
                           .body = "%narrow = OpFConvert %half %x\n%result = OpFConvert %float %narrow"}),
      Words{std::bit_cast<uint32_t>(2048.0f)});
}

// The double lies just above the middle between two halves, and its nearest float on it.
TEST(Results, ADoubleIsRoundedToAHalfOnceAndWithoutALibrary) {
  const std::string declarations =
      "%half = OpTypeFloat 16\n%double = OpTypeFloat 64\n"
      "%x = OpConstant %double 0x1.0020000001p0\n";
  const std::string narrow = "%y = OpExtInst %double %glsl FAbs %x\n%result = OpFConvert %half %y";
  EXPECT_EQ(storedBits("half", {.declarations = declarations, .body = narrow}), Words{0x3c01});
  EXPECT_EQ(
      storedBits("half", {.declarations = declarations + "%result = OpSpecConstantOp %half FConvert %x\n"}),
      Words{0x3c01});

  Reading reading;
  reading.read(assemble(Assembly{.declarations = declarations, .body = narrow}));
  EXPECT_TRUE(reading.all<llvm::FPTruncInst>().back()->getSrcTy()->isFloatTy());
}

TEST(Results, AWideExponentIsNotTruncated) {
  Reading reading;
  reading.read(assemble(Assembly{.declarations = "%long = OpTypeInt 64 1\n%x = OpConstant %float 1\n"
                                                 "%exponent = OpConstant %long -4294967296",
                                 .body = "%y = OpExtInst %float %glsl Ldexp %x %exponent"}));
  reading.foldConstants();
  auto* scaling = llvm::cast<llvm::CallInst>(reading.module().getFunction("rl_ldexp")->user_back());
  EXPECT_LT(llvm::cast<llvm::ConstantInt>(scaling->getArgOperand(1))->getSExtValue(), -300);
}

TEST(Results, PartsOfLargeConstantsAreSpecialised) {
  EXPECT_EQ(storedBits("uint", {.declarations = R"(%u70 = OpConstant %uint 70
                                  %row = OpTypeArray %uint %u70
                                  %rows = OpTypeArray %row %u2
                                  %zeros = OpConstantNull %rows
                                  %changed = OpSpecConstantOp %rows CompositeInsert %u3 %zeros 1 69
                                  %last = OpSpecConstantOp %row CompositeExtract %changed 1
                                  %result = OpSpecConstantOp %uint CompositeExtract %last 69
                                )"}),
            Words{3});
}

TEST(Results, BuiltInsMayBeMembersOfABlock) {
  Reading reading;
  reading.read(assemble(Assembly{
      .preamble = "OpMemberDecorate %block 0 BuiltIn LocalInvocationIndex\nOpMemberDecorate %block 1 BuiltIn "
                  "SubgroupId",
      .declarations =
          "%block = OpTypeStruct %uint %uint\n%p = OpTypePointer Input %block\n%v = OpVariable %p Input",
      .body = "%x = OpLoad %block %v"}));
  EXPECT_THAT(llvm::map_to_vector(reading.all<ir::BuiltinOp>(), std::mem_fn(&ir::BuiltinOp::builtin)),
              testing::ElementsAre(ir::Builtin::LocalIndex, ir::Builtin::SubgroupId));
}

TEST(Results, Bits) {
  expectBits("OpShiftLeftLogical uint:1 uint:33", 2);
  expectBits("OpBitFieldUExtract uint:0xfedcba98 uint:0 uint:32", 0xfedcba98);
  expectBits("OpBitFieldUExtract uint:0xfedcba98 uint:32 uint:0", 0);
  expectInt("OpBitFieldSExtract uint:0xa50 uint:8 uint:4", -6);
  expectInt("OpBitFieldSExtract uint:0xa50 uint:4 uint:4", 5);
  expectBits("OpBitFieldInsert uint:0x1234 uint:0xfa uint:4 uint:4", 0x12a4);
  expectInt("FindILsb int:0", -1);
  expectInt("FindUMsb int:0", -1);
  expectInt("FindSMsb int:-1", -1);
  expectInt("FindSMsb int:-9", 3);
  expectInt("SSign int:-9", -1);
}

TEST(Results, WideIntegers) {
  expectResult<uint32_t>("pair", "OpIAddCarry uint:0xffffffff uint:2", {1, 1});
  expectResult<uint32_t>("pair", "OpISubBorrow uint:1 uint:2", {UINT32_MAX, 1});
  expectResult<uint32_t>("pair", "OpUMulExtended int:-1 int:2", {0xfffffffe, 1});
  expectResult<uint32_t>("pair", "OpSMulExtended int:-1 int:2", {0xfffffffe, UINT32_MAX});
  expectInt("OpSUDot uint:0x02ff uint:0x03ff PackedVectorFormat4x8Bit", 6 - 255);
}

TEST(Results, Packing) {
  expectBits("PackUnorm2x16 vec2:2:0.25", 0x4000ffff);
  expectBits("PackSnorm2x16 vec2:-2:0.25", 0x20008001);
  expectBits("PackHalf2x16 vec2:1:-2", 0xc0003c00);
  expectResult<float>("vec2", "UnpackSnorm2x16 uint:0x7fff8000", {-1, 1});
  expectResult<float>("vec2", "UnpackHalf2x16 uint:0xc0003c00", {1, -2});
}

TEST(Results, DynamicComponentsAreClamped) {
  expectFloat("OpVectorExtractDynamic vec3:4:5:6 uint:1", 5);
  expectFloat("OpVectorExtractDynamic vec3:4:5:6 int:-1", 6);
  expectResult<float>("vec3", "OpVectorInsertDynamic vec3:4:5:6 float:9 uint:7", {4, 5, 9});
}

TEST(Results, MatricesAreListsOfColumns) {
  expectResult<float>("vec2", "OpMatrixTimesVector mat2:1:2:3:4 vec2:10:100", {310, 420});
  expectResult<float>("vec2", "OpVectorTimesMatrix vec2:10:100 mat2:1:2:3:4", {210, 430});
  expectResult<float>("mat2", "OpMatrixTimesMatrix mat2:1:2:3:4 mat2:5:6:7:8", {23, 34, 31, 46});
  expectResult<float>("mat2", "OpOuterProduct vec2:1:2 vec2:10:100", {10, 20, 100, 200});
  expectResult<float>("mat2", "MatrixInverse mat2:1:2:3:4", {-2, 1, 1.5, -0.5});
  expectFloat("Determinant mat2:1:2:3:4", -2);
}

TEST(Results, Geometry) {
  expectResult<float>("vec3", "Cross vec3:1:2:3 vec3:4:5:6", {-3, 6, -3});
  expectResult<float>("vec2", "Reflect vec2:3:-4 vec2:0:1", {3, 4});
  expectResult<float>("vec2", "Refract vec2:0:-1 vec2:0:1 float:0.5", {0, -1});
  expectResult<float>("vec2", "Refract vec2:1:0 vec2:0:1 float:2", {0, 0});
  expectResult<float>("vec2", "FaceForward vec2:1:2 vec2:0:1 vec2:0:1", {-1, -2});
  expectFloat("Distance vec2:1:1 vec2:4:5", 5);
  expectFloat("SmoothStep float:1 float:5 float:2", 0.15625);
  expectFloat("FMix float:1 float:5 float:0.25", 2);
}

}  // namespace
}  // namespace rl::spirv

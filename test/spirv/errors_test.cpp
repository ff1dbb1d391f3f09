#include <llvm/Support/FormatVariadic.h>

#include "spirv/modules.h"

namespace rl::spirv {
namespace {

void expectError(const Words& words, ErrorKind kind, const std::string& pattern) {
  Result<ShaderInterface> result = Reading().tryRead(words);
  ASSERT_FALSE(result) << "expected: " << pattern;
  EXPECT_EQ(result.error().kind, kind) << result.error().message;
  EXPECT_THAT(result.error().message, testing::ContainsRegex(pattern));
}

void expectInvalid(const Assembly& parts, const std::string& pattern) {
  expectError(assemble(parts), ErrorKind::InvalidInput, pattern);
}

void expectUnsupported(const Assembly& parts, const std::string& pattern) {
  expectError(assemble(parts), ErrorKind::Unsupported, pattern + " is not supported$");
}

// `pattern` once for each level from 1 to `levels`, with {0} for the level and {1} for the one before.
std::string nest(const char* pattern, int levels) {
  std::string text;
  for (int level = 1; level <= levels; ++level) text += llvm::formatv(pattern, level, level - 1);
  return text;
}

constexpr const char* kLastFunction =
    "%f0 = OpFunction %void None %action\n%l0 = OpLabel\nOpReturn\nOpFunctionEnd\n";

TEST(Errors, BrokenFraming) {
  const Words good = assemble(Assembly{});
  auto with = [&](size_t index, uint32_t word) {
    Words words = good;
    words[index] = word;
    return words;
  };
  expectError({}, ErrorKind::InvalidInput, "shorter than its header");
  expectError(with(0, 0), ErrorKind::InvalidInput, "magic number");
  expectError(with(1, 0x10700), ErrorKind::Unsupported, "version 1.7");
  expectError(with(5, 17), ErrorKind::InvalidInput, "^OpCapability at word 5: its word count is zero");
  expectError(with(5, 0xffff0011), ErrorKind::InvalidInput, "^OpCapability at word 5: .* past the end");
  expectError(with(5, 0x10011), ErrorKind::InvalidInput, "^OpCapability at word 5: too few operands");
  expectError({good.begin(), good.end() - 1}, ErrorKind::InvalidInput, "no OpFunctionEnd");
}

TEST(Errors, WhatIsUnsupportedIsNamed) {
  expectUnsupported({.preamble = "OpCapability SparseResidency"}, "^capability SparseResidency");
  expectUnsupported({.preamble = "OpCapability !5336"}, "^capability RayTracingPositionFetchKHR");
  expectUnsupported({.preamble = "OpCapability !99999"}, "^capability number 99999");
  expectUnsupported({.preamble = "%cl = OpExtInstImport \"OpenCL.std\""}, "instruction set OpenCL.std");
  expectUnsupported({.preamble = "OpExecutionMode %main DerivativeGroupQuadsNV"},
                    "execution mode DerivativeGroupQuadsNV");
  expectUnsupported({.declarations = "%event = OpTypeEvent"}, "^OpTypeEvent at word .*");
  expectUnsupported({.body = "OpEmitVertex"}, "^OpEmitVertex at word [0-9]+: the instruction");
  expectUnsupported({.body = "!0x1fff0"}, "^instruction number 65520 at word .*");
  expectUnsupported({.preamble = "OpDecorate %v BuiltIn FragDepth",
                     .declarations = "%p = OpTypePointer Input %float\n%v = OpVariable %p Input",
                     .body = "%x = OpLoad %float %v"},
                    "built-in FragDepth");
  expectError(compileGlsl("layout(points) in; layout(points, max_vertices = 1) out; void main() {}", "geom"),
              ErrorKind::Unsupported, "execution model Geometry");
  expectError(compileGlsl("layout(vertices = 3) out; void main() {}", "tesc"), ErrorKind::Unsupported,
              "execution model TessellationControl");
}

TEST(Errors, DrawingOutsideItsStagesAndLimits) {
  for (const char* body :
       {"%y = OpUndef %float\n%x = OpDPdx %float %y", "OpKill\n%next = OpLabel", "OpDemoteToHelperInvocation",
        "%x = OpExtInst %float %glsl InterpolateAtCentroid %u0"})
    expectInvalid({.body = body}, "not allowed in the compute stage");
  expectInvalid({.declarations = "%p = OpTypePointer Output %uint\n%v = OpVariable %p Output",
                 .body = "OpStore %v %u0"},
                "^OpVariable .* not allowed in the compute stage");
  expectError(compileGlsl("layout(location = 30) out mat3 m; void main() { m = mat3(1); }", "vert"),
              ErrorKind::InvalidInput, "location 32 is past the limit of 32 locations");
  expectError(compileGlsl("layout(location = 8) out vec4 c; void main() { c = vec4(1); }", "frag"),
              ErrorKind::InvalidInput, "location 8 is past the limit of 8 locations");
}

TEST(Errors, BadIds) {
  expectInvalid({.body = "%x = OpIAdd %uint %u0 %900"}, "^OpIAdd at word [0-9]+: %900 is not a value");
  expectInvalid({.body = "%x = OpIAdd %900 %u0 %u0"}, "^OpIAdd .* %900 is not a type");
  expectInvalid({.body = "%x = OpIAdd %uint %x %u0"}, "^OpIAdd .* defined before this use");
  expectInvalid({.body = "%u0 = OpIAdd %uint %u1 %u1"}, "^OpIAdd .* is defined twice");
  expectInvalid({.body = "OpBranch %900\n%next = OpLabel"}, "^OpBranch .* %900 is not a block");
  expectInvalid({.body = "%x = OpFunctionCall %void %900"}, "^OpFunctionCall .* %900 is not a function");
  expectInvalid({.declarations = "%900 = OpTypeStruct %900"}, "^OpTypeStruct .* %900 is not a type");
  expectInvalid({.declarations = "%p = OpTypePointer Private %p\n%900 = OpVariable %p Private %900",
                 .body = "%x = OpLoad %p %900"},
                "^OpVariable .* %900 is not a value");
}

TEST(Errors, WrongTypes) {
  expectInvalid({.body = "%x = OpFAdd %float %u0 %u1"}, "^OpFAdd .* operand %[0-9]+ has the wrong type");
  expectInvalid({.body = "%x = OpIAdd %float %u0 %u1"}, "^OpIAdd .* result type does not fit");
  expectInvalid({.body = "%x = OpLoad %uint %u0"}, "^OpLoad .* wrong type");
  expectInvalid({.body = "%x = OpBitcast %vec2 %u0"}, "^OpBitcast .* result type does not fit");
  expectInvalid({.body = "%v = OpUndef %vec2\n%x = OpCompositeExtract %float %v 2"},
                "index 2 is past the end");
  expectInvalid({.body = "%x = OpCompositeConstruct %mat2"},
                "^OpCompositeConstruct .* number of constituents");
  expectInvalid({.declarations = "%odd = OpTypeInt 7 0"}, "^OpTypeInt .* cannot have 7 bits");
  expectInvalid({.declarations = "%none = OpTypeArray %uint %u0"}, "^OpTypeArray .* cannot have 0 elements");
  expectInvalid(
      {.declarations = "%s = OpTypeStruct %uint\n%p = OpTypePointer Uniform %s\n%v = OpVariable %p Uniform",
       .body = "%x = OpLoad %s %v\nOpStore %v %x"},
      "^OpStore .* read-only memory");
}

TEST(Errors, BrokenControlFlow) {
  expectInvalid({.body = "%next = OpLabel"}, "^OpLabel .* the block before it has no end");
  expectInvalid({.body = "OpReturn"}, "^OpReturn .* outside any block");
  expectInvalid({.body = "OpSwitch %u0 %end 4 %end 4 %end\n%end = OpLabel"},
                "^OpSwitch .* case 4 appears twice");
  expectInvalid({.body = "%x = OpFunctionCall %void %main"}, "^OpFunctionCall .* is recursive");
  expectInvalid({.body = "%x = OpFunctionCall %void %f0 %u0", .functions = kLastFunction},
                "too many arguments");
  expectInvalid({.body = "OpTerminateRayKHR\n%next = OpLabel"},
                "^OpTerminateRayKHR .* not allowed in the compute stage");
  expectInvalid(
      {.body = "OpSwitch %u0 %end 1 %side\n%side = OpLabel\n%x = OpBitCount %uint %u1\nOpBranch %end\n"
               "%end = OpLabel\n%y = OpIAdd %uint %x %x"},
      "its definition does not dominate");
}

TEST(Errors, Limits) {
  std::string huge =
      "%many = OpConstant %uint 4000000000\n%row = OpTypeArray %uint %many\n%huge = OpTypeArray %row %many\n";
  expectInvalid(
      {.declarations = huge + "%p = OpTypePointer Function %huge", .body = "%v = OpVariable %p Function"},
      "^OpVariable .* more than 1048576 bytes of private memory");
  expectInvalid({.declarations = huge + "%p = OpTypePointer Workgroup %huge\n%v = OpVariable %p Workgroup",
                 .body = "%x = OpCopyObject %p %v"},
                "more than 65536 bytes of workgroup memory");
  expectInvalid({.declarations = huge + "%zero = OpConstantNull %huge"},
                "^OpConstantNull .* more than 1048576 bytes");
  expectInvalid({.preamble = "OpExecutionMode %main LocalSize 65536 65536 1"}, "1 to 1024 invocations");
  expectInvalid({.declarations = "%t0 = OpTypeStruct\n" + nest("%t{0} = OpTypeStruct %t{1} %t{1}\n", 513)},
                "types nest more than 512 deep");
  expectError(
      compileGlsl(
          "#extension GL_EXT_ray_tracing : require\nhitAttributeEXT mat3 big; void main() { big = mat3(1); }",
          "rint"),
      ErrorKind::InvalidInput, "hit attributes have more than 32 bytes");
}

TEST(Errors, CallsThatNestOrMultiplyTooFar) {
  const char* twoCalls =
      "%f{0} = OpFunction %void None %action\n%l{0} = OpLabel\n%a{0} = OpFunctionCall %void %f{1}\n"
      "%b{0} = OpFunctionCall %void %f{1}\nOpReturn\nOpFunctionEnd\n";
  std::string functions = kLastFunction + nest(twoCalls, 70);
  expectInvalid({.body = "%x = OpFunctionCall %void %f70", .functions = functions},
                "calls nest more than 64 deep");
  expectInvalid({.body = "%x = OpFunctionCall %void %f50", .functions = functions},
                "more than 2000000 operations");
}

TEST(Errors, NoneForATreeOfEmptyStructures) {
  EXPECT_TRUE(Reading().tryRead(assemble(
      Assembly{.declarations = "%t0 = OpTypeStruct\n" + nest("%t{0} = OpTypeStruct %t{1} %t{1}\n", 60) +
                               "%p = OpTypePointer Function %t60",
               .body = "%v = OpVariable %p Function\n%x = OpLoad %t60 %v"})));
}

TEST(Errors, NoneForStructuresThatNestAsDeepAsSpirvAllows) {
  EXPECT_TRUE(Reading().tryRead(assemble(Assembly{
      .declarations = "%t0 = OpTypeMatrix %vec2 2\n" +
                      nest("%a{0} = OpTypeArray %t{1} %u1\n%t{0} = OpTypeStruct %a{0}\n", 255) +
                      "%local = OpTypePointer Function %t255\n%inBuffer = OpTypePointer StorageBuffer %t255\n"
                      "%buffer = OpVariable %inBuffer StorageBuffer",
      .body = "%v = OpVariable %local Function\nOpCopyMemory %v %buffer\nOpCopyMemory %buffer %v"})));
}

TEST(Errors, NoneForAnUndefinedRuntimeArray) {
  EXPECT_TRUE(Reading().tryRead(assemble(
      Assembly{.declarations = "%array = OpTypeRuntimeArray %uint", .body = "%x = OpUndef %array"})));
}

TEST(Errors, NoneForUnconvertedBooleans) {
  EXPECT_TRUE(Reading().tryRead(assemble(
      Assembly{.declarations =
                   "%stored = OpTypeStruct %uint\n%plain = OpTypeStruct %bool\n%s = OpConstantNull %stored",
               .body = "%copy = OpCopyLogical %plain %s\n%back = OpCopyLogical %stored %copy\n"
                       "%flag = OpCompositeExtract %bool %s 0"})));
}

TEST(Errors, NoneForUnknownDebugInstructions) {
  EXPECT_TRUE(Reading().tryRead(
      assemble(Assembly{.preamble = "OpSource !77 1\n%notes = OpExtInstImport \"NonSemantic.Notes\"",
                        .body = "%x = OpExtInst %void %notes 1234 %undefined"})));
}

}  // namespace
}  // namespace rl::spirv

#include "dxil/fixture.h"

namespace raylathe::test {
namespace {

struct Refusal {
  const char* complaint;
  const char* body;
  const char* globals = "";
  Kind kind = kCompute;
};

const Refusal kRefusals[] = {
    // What DXIL does not allow.
    {"function system, which has no definition, is not supported", "call void @system()",
     "declare void @system()"},
    {"function rl.barrier, which has no definition", "call void @rl.barrier()", "declare void @rl.barrier()"},
    {"function llvm.trap, which has no definition", "call void @llvm.trap()", "declare void @llvm.trap()"},
    {"inline assembly is not supported", R"(call void asm "nop", ""())"},
    {"a call through a pointer, or of another type", "call void @f(i32 1)", "define void @f() { ret void }"},
    {"function f is recursive", "call void @f()", "define void @f() { call void @f()\nret void }"},
    {"inttoptr: a pointer cast is not supported", "%p = inttoptr i32 %id to ptr"},
    {"ptrtoint: a pointer cast is not supported", "%p = alloca i32\n%n = ptrtoint ptr %p to i32"},
    {"load: a constant pointer to anything but a variable", "load i32, ptr inttoptr (i32 64 to ptr)"},
    {"store: a constant pointer to anything but a variable", "store i32 0, ptr null"},
    {"a number that is a constant expression", "add i32 %id, ptrtoint (ptr @g to i32)", "@g = global i32 0"},
    {"alloca: memory of type ptr is not supported", "alloca ptr"},
    {"alloca: a count of elements is not supported", "alloca i32, i32 %id"},
    {"a value of type i128 is not supported", "zext i32 %id to i128"},
    {"fence: the instruction is not supported", "fence seq_cst"},
    {"either of two variables", "%p = alloca i32\n%q = alloca i32\nselect i1 true, ptr %p, ptr %q"},
    {"either of two resources", "select i1 true, %H %t0, %H %u0"},
    {"a pointer or a handle is used as a number", "extractvalue %H %t0, 0"},
    {"variable g has no definition", "load i32, ptr @g", "@g = external global i32"},
    {"function main is not valid LLVM IR", "%a = add i32 %b, 1\n%b = add i32 %a, 1"},
    // Memory.
    {"a value has more than 1024 parts", "%p = alloca [2000 x i32]\nload [2000 x i32], ptr %p"},
    {"load: it reaches past its variable", "%p = alloca i32\nload i64, ptr %p"},
    {"store: it writes to read-only memory", "store i32 1, ptr @g", "@g = constant i32 0"},
    {"store: it writes to read-only memory", "store i32 1, ptr %attributes", "", kAnyHit},
    {"atomicrmw: it takes groupshared memory", "%p = alloca i32\natomicrmw add ptr %p, i32 1 seq_cst"},
    {"a variable has more than 1048576 bytes", "alloca [4294967296 x [4294967296 x i32]]"},
    {"more than 65536 bytes of workgroup memory", "load i32, ptr addrspace(3) @g",
     "@g = external addrspace(3) global [16385 x i32]"},
    {"only a compute shader has groupshared memory", "load i32, ptr addrspace(3) @g",
     "@g = external addrspace(3) global i32", kMiss},
    {"hit attributes have more than 32 bytes",
     "%p = alloca [9 x i32]\ncall i1 @dx.reportHit(i32 158, float 0.0, i32 0, ptr %p)", "", kIntersection},
    // Operations.
    {"DXIL operation 82 is not supported", "call void @dx.discard(i32 82, i1 true)"},
    {"has no constant opcode", "call i32 @dx.unary(i32 %id, i32 0)"},
    {"Sin: it takes 2 operands, not 1", "call float @dx.unary(i32 13)"},
    {"Sin: type double is not supported", "call double @dx.unary(i32 13, double 0.0)"},
    {"Sin: the result has the wrong type", "call i32 @dx.unary(i32 13, float 0.0)"},
    {"FMax: operand 2 has the wrong type", "call float @dx.binary(i32 35, float 0.0, half 0.0)"},
    {"ThreadId: operand 1 must be a constant", "call i32 @dx.threadId(i32 93, i32 %id)"},
    {"ThreadId: operand 1 cannot be 3", "call i32 @dx.threadId(i32 93, i32 3)"},
    {"ObjectToWorld: operand 2 cannot be 4", "call float @dx.objectToWorld(i32 151, i32 0, i8 4)", "",
     kAnyHit},
    {"IgnoreHit: not allowed in the", "call void @dx.ignoreHit(i32 155)"},
    {"InstanceID: not allowed in the miss stage", "call i32 @dx.instanceID(i32 141)", "", kMiss},
    {"Barrier: not allowed in the", "call void @dx.barrier(i32 80, i32 9)", "", kRayGeneration},
    {"CallShader: not allowed in the", "call void @dx.callShader(i32 159, i32 0, ptr %payload)", "", kAnyHit},
    {"a DXIL pixel shader is not supported", "", "", kPixel},
    // Resources.
    {"CreateHandle: the module declares no such resource",
     "call %H @dx.createHandle(i32 57, i8 0, i32 9, i32 0, i1 0)"},
    {"GetDimensions: operand 1 has the wrong type", "call %Four @dx.getDimensions(i32 72, i32 0, i32 0)"},
    {"operand 1 is the wrong kind of resource", "call %Four @dx.cbufferLoadLegacy(i32 59, %H %t0, i32 0)"},
    {"operand 1 is the wrong kind of resource",
     "call %R.i32 @dx.textureLoad(i32 66, %H %t0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)"},
    {"it writes to a read-only resource",
     "call i32 @dx.atomicBinOp(i32 78, %H %t0, i32 0, i32 0, i32 0, i32 0, i32 0)"},
    {"BufferUpdateCounter: operand 1 is the wrong kind",
     "call i32 @dx.bufferUpdateCounter(i32 70, %H %u0, i8 1)"},
    {"a handle from a heap has no annotation",
     "%h = call %H @dx.fromHeap(i32 218, i32 0, i1 0, i1 0)\ncall %Four @dx.getDimensions(i32 72, %H %h, i32 "
     "0)"},
    {"the resource is of the other heap",
     "%h = call %H @dx.fromHeap(i32 218, i32 0, i1 1, i1 0)\ncall %H @dx.annotate(i32 216, %H %h, %Two {i32 "
     "2, i32 0})"},
    {"sampler feedback is not supported",
     "%h = call %H @dx.fromHeap(i32 218, i32 0, i1 0, i1 0)\ncall %H @dx.annotate(i32 216, %H %h, %Two {i32 "
     "17, i32 0})"},
};

TEST(Refusals, NameTheirCause) {
  for (const auto& [complaint, body, globals, kind] : kRefusals)
    EXPECT_THAT(
        errorOf(Module{.body = body, .slots = {{"t0", kRaw}}, .globals = globals, .kind = kind}.read()),
        HasSubstr(complaint))
        << body;
}

TEST(Refusals, OfMetadata) {
  EXPECT_THAT(errorOf(Module{.body = "", .minorModel = 9}.read()),
              HasSubstr("shader model cs_6_9 is not supported"));
  EXPECT_THAT(errorOf(Module{.body = "", .kind = kMiss, .minorModel = 1}.read()),
              HasSubstr("shader model lib_6_1 is not supported"));
  EXPECT_THAT(errorOf(Module{.body = "", .workgroup = {1024, 2}}.read()), HasSubstr("1 to 1024 invocations"));
  EXPECT_THAT(errorOf(Module{.body = "", .properties = ", i32 4, i32 1"}.read()),
              HasSubstr("dx.entryPoints metadata is malformed"));
  EXPECT_THAT(errorOf(Module{.body = "", .properties = ", i32 8, i32 11"}.read()),
              HasSubstr("a miss shader must take 1 pointer"));
}

TEST(Refusals, OfCallsThatMultiply) {
  Module module{.body = "call void @f0()", .globals = "define void @f40() { ret void }\n"};
  for (int i = 0; i < 40; ++i)
    module.globals +=
        text("define void @f", i, "() { call void @f", i + 1, "()\ncall void @f", i + 1, "()\nret void }\n");
  EXPECT_THAT(errorOf(module.read()), HasSubstr("more than 2000000 operations"));
}

}  // namespace
}  // namespace raylathe::test

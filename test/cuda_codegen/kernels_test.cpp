// What kernels look like. test/cuda_emulated runs them.
#include <gmock/gmock.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/SourceMgr.h>

#include <filesystem>

#include "cuda/codegen/kernel.h"
#include "cuda/codegen/ptx.h"
#include "cuda/launch/tiling.h"
#include "frontend/spirv/reader.h"
#include "ir/shader.h"
#include "support/rig.h"

namespace rl::test {
namespace {

using cuda::KernelKind;
using cuda::Program;
using testing::HasSubstr;
using testing::Not;

ShaderGroup compile(const Spirv& spirv, bool isPushable = false) {
  RootSignature root{.words = 6, .constantWords = 4};
  for (uint32_t binding = 0; binding < 6; ++binding)
    root.bindings.push_back({.binding = binding,
                             .tableWord = 4,
                             .offset = 1024 * binding,
                             .stride = 16,
                             .isPushable = isPushable});
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module = ir::createModule("shader", context);
  valueOf(spirv::read(spirv, {}, *module));
  std::shared_ptr<const cuda::ShaderCode> code = valueOf(cuda::compileShader(*module, root));
  return ShaderGroup::of(code->stage, code);
}

ShaderGroup benchShader(const std::string& name) {
  std::unique_ptr<llvm::MemoryBuffer> file =
      std::move(*llvm::MemoryBuffer::getFile(SHADER_FOLDER "/" + name + ".spv"));
  Spirv spirv(file->getBufferSize() / sizeof(uint32_t));
  std::memcpy(spirv.data(), file->getBufferStart(), file->getBufferSize());
  return compile(spirv);
}

Program programOf(std::initializer_list<const char*> names) {
  std::vector<ShaderGroup> groups;
  for (const char* name : names) groups.push_back(benchShader(name));
  return Program(groups);
}

Program computeProgram(const std::string& glsl) { return Program(std::array{compile(compileGlsl(glsl))}); }

struct Generated {
  std::string ptx;
  std::string kernelIr;

  explicit Generated(const Program& program, uint32_t stackSize = 0) {
    std::string all;
    llvm::raw_string_ostream stream(all);
    ptx = valueOf(cuda::generatePtx(program, {.shape = cuda::shapeFor(program, stackSize), .ir = &stream}));
    size_t start = all.find("define ptx_kernel");
    kernelIr = all.substr(start, all.find("\n}\n", start) - start);
  }
};

void expectAssembles(const std::string& ptx) {
  llvm::ErrorOr<std::string> ptxas = llvm::sys::findProgramByName("ptxas");
  if (!ptxas) GTEST_SKIP() << "ptxas is not installed";
  llvm::SmallString<128> path;
  int descriptor = 0;
  ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("kernel", "ptx", descriptor, path));
  llvm::FileRemover remover(path);
  llvm::raw_fd_ostream(descriptor, true) << ptx;
  EXPECT_EQ(llvm::sys::ExecuteAndWait(*ptxas, {"ptxas", "-O0", "-arch=sm_80", "-o", "/dev/null", path}), 0);
}

TEST(Kernels, EveryShaderOfTheBenchmarkAssembles) {
  std::vector<ShaderGroup> rayShaders;
  for (const auto& file : std::filesystem::directory_iterator(SHADER_FOLDER)) {
    std::filesystem::path name = file.path().stem();
    if (name.extension() == ".comp")
      expectAssembles(Generated(Program(std::array{benchShader(name)})).ptx);
    else
      rayShaders.push_back(benchShader(name));
  }
  EXPECT_GT(rayShaders.size(), 20);
  expectAssembles(Generated(Program(rayShaders)).ptx);
}

TEST(Kernels, APipelineKeepsItsRayInRegistersAndKnowsWhereItsPointersLead) {
  Generated kernel(programOf({"path.rgen", "path.rmiss", "path-metal.rchit", "sphere.rint"}));
  EXPECT_THAT(kernel.kernelIr, Not(testing::ContainsRegex("alloca [^\n]*Tracer")));
  std::string body = kernel.ptx.substr(kernel.ptx.find(".entry"));
  EXPECT_THAT(body, Not(testing::ContainsRegex("\t(ld|st)\\.(v[24]\\.)?b")));
  EXPECT_THAT(body, HasSubstr("ld.global.nc"));
  EXPECT_THAT(body, HasSubstr("st.local.v4"));
}

TEST(Kernels, AQueryKeepsItsSlotInRegisters) {
  Program program = programOf({"path.comp"});
  EXPECT_EQ(program.kind(), KernelKind::Queries);
  EXPECT_THAT(Generated(program).kernelIr, Not(testing::ContainsRegex("alloca [^\n]*QueryRunner")));
}

TEST(Kernels, InvocationsThatDependOnEachOtherRunAsWorkgroups) {
  auto kindWith = [](const std::string& statement) {
    return computeProgram(R"(
        layout(local_size_x = 64) in;
        layout(binding = 0) uniform accelerationStructureEXT world;
        layout(binding = 1) buffer Out { uint result; };
        shared uint tally;
        void main() {
          rayQueryEXT query;
          rayQueryInitializeEXT(query, world, 0, 0xff, vec3(0), 0, vec3(1), 9);
          result = uint(rayQueryProceedEXT(query));)" +
                          statement + "}")
        .kind();
  };
  EXPECT_EQ(kindWith(""), KernelKind::Queries);
  EXPECT_EQ(kindWith("barrier();"), KernelKind::Workgroups);
  EXPECT_EQ(kindWith("result += atomicAdd(tally, 1);"), KernelKind::Workgroups);
  EXPECT_EQ(kindWith("result = subgroupAdd(result);"), KernelKind::Workgroups);
}

// Each of the shaders reads 240 words, of which the first 4 are the same for all.
Program programWithConstants(uint32_t shaders) {
  std::vector<ShaderGroup> groups;
  for (uint32_t shader = 0; shader < shaders; ++shader) {
    std::string sum = "common_";
    for (uint32_t row = 0; row < 59; ++row) sum += " + rows[" + std::to_string(60 * shader + row) + "]";
    groups.push_back(compile(compileGlsl(R"(
        layout(binding = 0) buffer Result { uvec4 result; };
        layout(binding = 1) uniform Common { uvec4 common_; };
        layout(binding = 2) uniform Own { uvec4 rows[2048]; };
        void main() { result = )" + sum + "; }",
                                         Stage::RayGeneration),
                             true));
  }
  return Program(groups);
}

TEST(Kernels, ReadPushedWordsFromOneConstantBank) {
  const std::string ptx = Generated(programWithConstants(2)).ptx;
  EXPECT_THAT(ptx, testing::ContainsRegex("\\.const [^\n]*rl_pushed_bank\\[1904\\]"));  // 4 + 2 * 236 words
  EXPECT_THAT(ptx, testing::ContainsRegex("ld\\.const[^\n]*rl_pushed_bank"));
  expectAssembles(ptx);
}

TEST(Kernels, KeepTooManyPushedWordsInGlobalMemory) {
  EXPECT_THAT(Generated(programWithConstants(18)).ptx,
              testing::ContainsRegex("\\.global [^\n]*rl_pushed_bank"));
}

TEST(Kernels, ADispatchWithNoRaysNeedsNoGathering) {
  const Spirv copy = compileGlsl(R"(
      layout(binding = 0) buffer Result { uint result; };
      layout(binding = 1) uniform Source { uint word; };
      void main() { result = word; })");
  EXPECT_THAT(Generated(Program(std::array{compile(copy, true)})).ptx, Not(HasSubstr("rl_gather")));
}

TEST(Kernels, AreTheSameEachTime) {
  auto generate = [] { return Generated(programOf({"ao.rgen", "shadow.rmiss", "surface.rchit"})).ptx; };
  EXPECT_EQ(generate(), generate());
}

TEST(Shapes, OnlyAStackThatCanBeFilledLeavesLocalMemory) {
  constexpr uint32_t kLarge = 1 << 20;
  Program flat = programOf({"primary.rgen", "surface.rchit"});
  EXPECT_TRUE(cuda::shapeFor(flat, kLarge).plan.hasLocalStack);
  Program recursive = programOf({"whitted.rgen", "whitted.rchit"});
  EXPECT_GE(cuda::shapeFor(recursive, 0).localStack, recursive.frames().defaultStackSize(8));
  EXPECT_FALSE(cuda::shapeFor(recursive, kLarge).plan.hasLocalStack);
}

TEST(Shapes, OnlyManyLargeHitShadersAreRegrouped) {
  std::vector<ShaderGroup> groups{benchShader("spectral.rgen"), benchShader("spectral.rchit")};
  EXPECT_FALSE(cuda::shapeFor(Program(groups), 0).plan.regroups);
  for (int copy = 0; copy < 7; ++copy) groups.push_back(benchShader("spectral.rchit"));
  EXPECT_TRUE(cuda::shapeFor(Program(groups), 0).plan.regroups);
}

// Strength reduction makes (b + 64) * s of b * s, and never adds 64.
TEST(Kernels, AHugeFunctionIsSparedTheQuadraticSteps) {
  auto ptxWith = [](int stores) {
    std::string text = R"(target triple = "nvptx64-nvidia-cuda"
      define void @f(ptr %p, i32 %b, i32 %s) {
        %first = mul i32 %b, %s
        store volatile i32 %first, ptr %p
        %next = add i32 %b, 64
        %second = mul i32 %next, %s
      )";
    for (int i = 0; i < stores; ++i) text += "store volatile i32 %second, ptr %p\n";
    llvm::LLVMContext context;
    llvm::SMDiagnostic error;
    const auto module = llvm::parseAssemblyString(text + "ret void }", error, context);
    return valueOf(cuda::emitPtx(*module));
  };
  const auto adds = testing::ContainsRegex("add.s32[^\n]*, 64;");
  EXPECT_THAT(ptxWith(1), Not(adds));
  EXPECT_THAT(ptxWith(8192), adds);
}

TEST(Tilings, CoverTheLaunchOrRefuseIt) {
  Program program = programOf({"primary.rgen"});
  auto tiles = [&](std::array<uint32_t, 3> size) { return cuda::tilingOf(program, {.size = size}); };
  EXPECT_EQ(tiles({1921, 1080, 2})->count, 241 * 270 * 2);
  EXPECT_EQ(tiles({33, 1, 1})->count, 2);
  EXPECT_THAT(tiles({1u << 20, 1u << 20, 1u << 20}).error().message, HasSubstr("too large"));
}

}  // namespace
}  // namespace rl::test

// Options, diagnostics, reflection, and what is refused.
#include "opencl/kernel_rig.h"
#include "support/folder.h"

namespace rl::test {
namespace {

using opencl::AddressSpace;
using Kind = raylathe::DataType::Kind;
using testing::AllOf;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Not;

std::string errorOf(const std::string& text, const opencl::BuildOptions& options = {}) {
  Result<opencl::Program> program = opencl::build(text, "some folder/a.cl", options);
  return program ? "none" : program.error().message;
}

const char* const kKernels = R"(
typedef struct { char c; float3 v; } Pair;
typedef ushort Index;
enum Mode { fast, slow };
kernel void first(global const float3* restrict points, Pair pair, Index index, local Pair* cache,
                  constant long* table, global void* scene, enum Mode mode, global atomic_uint* count, char2 two) {}
kernel __attribute__((reqd_work_group_size(4, 2, 1))) void second(global float* out) {
  printf("x");
  barrier(CLK_LOCAL_MEM_FENCE);
  float x = out[get_global_id(0)];
  vstore_half(sin(x) + native_cos(x) + pow((double)x, 0.3) + round(x) + fmod(x, 3), get_global_id(0), (global half*)out);
}
kernel void third(global float* out) { second(out); }
)";

TEST(Build, DescribesParameters) {
  const opencl::Kernel& kernel = *valueOf(programOf(kKernels).kernelNamed("first"));
  auto type = [](Kind kind, uint32_t count, uint32_t size) {
    return FieldsAre(kind, size, count, testing::_, testing::_);
  };
  EXPECT_THAT(
      kernel.parameters,
      ElementsAre(
          FieldsAre("points", "float3*", AddressSpace::Global, type(Kind::Array, 3, 16), true, 0, 8),
          FieldsAre("pair", "Pair", AddressSpace::Private, type(Kind::Struct, 0, 32), false, 8, 32),
          FieldsAre("index", "Index", AddressSpace::Private, type(Kind::Unsigned, 0, 2), false, 40, 2),
          FieldsAre("cache", "Pair*", AddressSpace::Local, type(Kind::Struct, 0, 32), false, 48, 8),
          FieldsAre("table", "long*", AddressSpace::Constant, type(Kind::Signed, 0, 8), true, 56, 8),
          FieldsAre("scene", "void*", AddressSpace::Global, type(Kind::Opaque, 0, 0), false, 64, 8),
          FieldsAre("mode", "enum Mode", AddressSpace::Private, type(Kind::Unsigned, 0, 4), false, 72, 4),
          FieldsAre("count", "atomic_uint*", AddressSpace::Global, type(Kind::Unsigned, 0, 4), false, 80, 8),
          FieldsAre("two", "char2", AddressSpace::Private, type(Kind::Array, 2, 2), false, 88, 2)));
  EXPECT_EQ(kernel.argumentSize, 96u);
  EXPECT_EQ(declarationOf(kernel.parameters[0]), "global const float3* points");
}

TEST(Build, FindsKernelsByName) {
  const opencl::Program& program = programOf(kKernels);
  EXPECT_THAT(program.kernelNamed("").error().message, HasSubstr("choose one of first, second, third"));
  EXPECT_THAT(program.kernelNamed("fourth").error().message,
              HasSubstr("no kernel named fourth; it has first"));
  EXPECT_FALSE(program.kernels[0].prints || program.kernels[0].cooperates);
  EXPECT_TRUE(program.kernels[2].prints && program.kernels[2].cooperates);
}

TEST(Build, CompilesForEveryTargetWithNoCallToTheCLibrary) {
  const opencl::Program& program = programOf(kKernels);
  const opencl::Kernel& kernel = program.kernels[2];
  auto list = [&](Target target, Listing listing) {
    return valueOf(listShader(target, listing, rootSignatureOf(kernel), valueOf(sourceOf(program, kernel))));
  };
  EXPECT_THAT(list(Target::Avx2, Listing::Ir), HasSubstr("DILocation(line: 10,"));
  EXPECT_THAT(list(Target::Avx512, Listing::Assembly), AllOf(HasSubstr("zmm"), Not(HasSubstr("callq"))));
  EXPECT_THAT(list(Target::Neon, Listing::Assembly), AllOf(HasSubstr("fmla"), Not(HasSubstr("\tbl\t"))));
  EXPECT_THAT(list(Target::Ptx, Listing::Assembly),
              AllOf(HasSubstr(".entry"), Not(HasSubstr(".extern .func"))));
}

TEST(Build, TakesDefinitionsAndIncludes) {
  TemporaryFolder folder;
  writeFile(folder.path() / "beside.h", "#define X 2");
  writeFile(folder.path() / "more; $(files)/far.h", "#define Y 3");
  opencl::Program program = valueOf(opencl::build(
      "#include \"beside.h\"\n#include <far.h>\n#warning careful\n"
      "kernel __attribute__((reqd_work_group_size(X, Y, Z + FLAG))) void k() {}",
      folder.path() / "a.cl",
      {.defines = {"Z=(1 + 3)", "FLAG"}, .includeFolders = {folder.path() / "more; $(files)"}}));
  EXPECT_EQ(program.kernels[0].requiredGroupSize, (opencl::Extent{2, 3, 5}));
  EXPECT_THAT(program.warnings, HasSubstr("a.cl:3:2: warning: careful"));
}

TEST(Build, GivesTheSameCodeEachTime) {
  EXPECT_EQ(valueOf(opencl::build(kKernels, "test.cl")).code, programOf(kKernels).code);
}

TEST(Build, DefinesOnlyTheMacrosOfWhatWorks) {
  for (std::string version : {"1.2", "2.0", "3.0"})
    EXPECT_EQ(
        errorOf(R"(
#if defined __IMAGE_SUPPORT__ || defined __opencl_c_images || defined __opencl_c_pipes || defined cl_khr_fp16 || \
    defined __opencl_c_device_enqueue || defined cl_khr_3d_image_writes || \
    defined cl_intel_subgroups || defined cl_khr_subgroup_ballot || \
    !defined cl_khr_fp64 || __OPENCL_C_VERSION__ != VERSION
#error
#endif
kernel void k() {})",
                {.version = version, .defines = {std::string("VERSION=") + version[0] + version[2] + "0"}}),
        "none");
}

TEST(Build, PassesOnDiagnostics) {
  EXPECT_THAT(
      errorOf("kernel void k() {\n  x = 1;\n}"),
      AllOf(HasSubstr("some folder/a.cl:2:3: error: use of undeclared identifier 'x'"), HasSubstr("x = 1;")));
  EXPECT_THAT(errorOf("void f() {}"), HasSubstr("a.cl has no kernel"));
  EXPECT_THAT(errorOf("", {.version = "1.1"}), HasSubstr("must be 1.2, 2.0 or 3.0"));
  EXPECT_THAT(errorOf("", {.clang = "/no/such/clang"}), HasSubstr("cannot find /no/such/clang"));
}

TEST(Build, RefusesByName) {
  const std::pair<const char*, const char*> cases[] = {
      {"kernel void k(read_only image2d_t i) {}", "a.cl:1: error: images are not supported"},
      {"kernel void k(read_only pipe int p) {}", "a.cl:1: error: pipes are not supported"},
      {"kernel void k() { queue_t q; }", "device-side enqueue is not supported"},
      {"int g(int);\nint f(int x) { return x ? g(x) : 0; }\nint g(int x) { return f(x - 1); }\n"
       "kernel void k() { f(3); }",
       "error: recursion is not supported"},
      {"void f();\nkernel void k() {\nf(); }", "a.cl:3: error: function f has no definition"},
      {"int n, *p = &n; kernel void k() { ++*p; }", "variable p cannot start with the address of n"},
      {"int n; global int* constant p[] = {&n}; kernel void k(int i) { ++*p[i]; }", "with the address of n"},
      {"char c[1 << 30]; kernel void k() { ++*c; }", "variables are limited to 268435456 bytes"},
      {"extern int n; kernel void k() { ++n; }", "variable n has no definition"},
      {"kernel void k(global float* p) { *p = __builtin_powf(*p, *p); }", "llvm.pow.f32 is not supported"},
      {"typedef struct { char c[2049]; } S; kernel void k(S s) {}", "limited to 2048 bytes"},
      {"constant char c[1 << 30] = {0}; kernel void k(global int* p) { *p = c[*p]; }",
       "c has more than 67108864 bytes"},
      {"kernel void k(int i) { char c[1 << 30]; ++c[i]; }", "a private variable has more than 1048576 bytes"},
      {"kernel void k(global float* p) { long double x = *p; *p = x * x; }",
       "a.cl:1: error: long double is not"},
      {"kernel void k(global long* p, float x) { *p = (long long)x >> 9; }", "between long long and floats"},
      {"float __attribute__((overloadable)) atomic_add(global float*, float);\n"
       "kernel void k(global float* p) { atomic_add(p, 1); }",
       "a.cl:2: error: function atomic_add has no definition"},
      {"int __attribute__((overloadable)) sub_group_any(); kernel void k() { sub_group_any(); }",
       "sub_group_any has no definition"},
      {"float __attribute__((overloadable)) get_global_id(float); kernel void k() { get_global_id(1.f); }",
       "get_global_id has no definition"},
  };
  for (auto [text, message] : cases) EXPECT_THAT(errorOf(text, {.version = "2.0"}), HasSubstr(message));
}

}  // namespace
}  // namespace rl::test

#include "cpu/codegen/jit.h"

#include <gmock/gmock.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

#include "cpu/codegen/compile.h"

namespace rl::cpu {
namespace {

Result<LoadedCode> load(const char* text, const std::string& function) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic diagnostic;
  std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(text, diagnostic, context);
  const std::string object = RL_TRY(generateCode(*module, machineFor(Target::Host), CodeFormat::Object));
  return Jit().load(object, {&function, 1});
}

TEST(Jit, CodeReachesConstantsVariablesAndTheHostAfterTheJitIsGone) {
  const auto code = load(R"(
    @calls = internal global i64 0
    @table = internal constant [2 x float] [float 7.0, float 13.0]
    define void @next(ptr %globals, ptr %workgroup, ptr %result, ptr %batch) {
      %index = atomicrmw add ptr @calls, i64 1 monotonic
      %address = getelementptr float, ptr @table, i64 %index
      %entry = load float, ptr %address
      %rest = frem float %entry, 5.0
      store float %rest, ptr %result
      ret void
    })",
                         "next");
  ASSERT_TRUE(code) << code.error().message;
  std::array<float, 2> results{};
  for (float& result : results) code->functions.at(0)(nullptr, nullptr, &result, nullptr);
  EXPECT_THAT(results, testing::ElementsAre(2, 3));
}

TEST(Jit, NamesWhatIsMissing) {
  const auto unresolved =
      load("declare void @nowhere() define void @f() { call void @nowhere() ret void }", "f");
  ASSERT_FALSE(unresolved);
  EXPECT_THAT(unresolved.error().message, testing::HasSubstr("nowhere"));
  const auto absent = load("define void @f() { ret void }", "other");
  ASSERT_FALSE(absent);
  EXPECT_THAT(absent.error().message, testing::HasSubstr("other"));
  EXPECT_FALSE(Jit().load("no object", {}));
}

}  // namespace
}  // namespace rl::cpu

#include "passes/arguments.h"

#include <gtest/gtest.h>
#include <llvm/IR/IRBuilder.h>

#include "ir/shader.h"

namespace rl::passes {
namespace {

using ir::kHasCallableData, ir::kHasHitAttributes, ir::kHasPayload;

constexpr int kNone = -1;

// The positions of the payload and the attributes. The lint would refuse some of these shaders.
std::pair<int, int> positionsIn(Stage stage, std::initializer_list<const char*> flags, unsigned parameters) {
  llvm::LLVMContext context;
  llvm::Module module("arguments", context);
  llvm::IRBuilder<> builder(context);
  auto* type = llvm::FunctionType::get(builder.getVoidTy(),
                                       std::vector<llvm::Type*>(parameters, builder.getPtrTy()), false);
  llvm::Function& shader = *llvm::Function::Create(type, llvm::Function::ExternalLinkage, "main", module);
  ir::setStage(shader, stage);
  for (const char* flag : flags) shader.addFnAttr(flag);
  auto positionOf = [](llvm::Argument* argument) { return argument ? int(argument->getArgNo()) : kNone; };
  return {positionOf(payloadOf(shader)), positionOf(hitAttributesOf(shader))};
}

TEST(Arguments, ThoseThatArePresentAreNumberedWithoutGaps) {
  for (Stage stage : {Stage::ClosestHit, Stage::AnyHit}) {
    EXPECT_EQ(positionsIn(stage, {kHasHitAttributes}, 1), std::pair(kNone, 0));
    EXPECT_EQ(positionsIn(stage, {kHasPayload}, 1), std::pair(0, kNone));
    EXPECT_EQ(positionsIn(stage, {kHasPayload, kHasHitAttributes}, 2), std::pair(0, 1));
  }
}

TEST(Arguments, AFlagWithoutItsParameterGivesNone) {
  EXPECT_EQ(positionsIn(Stage::ClosestHit, {kHasPayload, kHasHitAttributes}, 1), std::pair(0, kNone));
  EXPECT_EQ(positionsIn(Stage::ClosestHit, {kHasPayload, kHasHitAttributes}, 0), std::pair(kNone, kNone));
  EXPECT_EQ(positionsIn(Stage::Callable, {kHasCallableData}, 0), std::pair(kNone, kNone));
}

TEST(Arguments, AParameterWithoutItsFlagGivesNone) {
  EXPECT_EQ(positionsIn(Stage::ClosestHit, {}, 2), std::pair(kNone, kNone));
}

TEST(Arguments, TheDataOfACallableShaderIsItsPayload) {
  EXPECT_EQ(positionsIn(Stage::Callable, {kHasCallableData}, 1), std::pair(0, kNone));
  EXPECT_EQ(positionsIn(Stage::Callable, {kHasPayload}, 1), std::pair(kNone, kNone));
}

TEST(Arguments, AStageIgnoresTheFlagsOfOthers) {
  const auto kAll = {kHasPayload, kHasHitAttributes, kHasCallableData};
  EXPECT_EQ(positionsIn(Stage::Intersection, kAll, 3), std::pair(kNone, kNone));
  EXPECT_EQ(positionsIn(Stage::RayGeneration, kAll, 3), std::pair(kNone, kNone));
  EXPECT_EQ(positionsIn(Stage::Miss, kAll, 3), std::pair(0, kNone));
}

}  // namespace
}  // namespace rl::passes

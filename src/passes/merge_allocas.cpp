#include "passes/merge_allocas.h"

#include <llvm/IR/IntrinsicInst.h>

#include "ir/values.h"
#include "passes/rewrite.h"
#include "passes/variable_usage.h"

using namespace llvm;

namespace rl::passes {
namespace {

struct Variable {
  AllocaInst* alloca;
  uint64_t size;
  Lifetime lifetime;
  bool hasStop;
  uint64_t offset = 0;  // in its group
};

// Variables that share the memory of the first, which is the largest.
struct Group {
  SmallVector<Variable*> members;
  std::map<std::pair<uint64_t, uint64_t>, Spans> busy;  // when the bytes from one offset up to another are

  const Variable& host() const { return *members.front(); }

  void add(Variable& variable, uint64_t offset) {
    variable.offset = offset;
    members.push_back(&variable);
    busy[{offset, offset + variable.size}].add(variable.lifetime.span);
  }
};

// The largest come first.
std::vector<Variable> findVariables(Function& function) {
  Liveness liveness(function);
  std::vector<Variable> variables;
  for (AllocaInst* alloca : ir::collect<AllocaInst>(function)) {
    if (!alloca->isStaticAlloca()) continue;
    Lifetime lifetime = liveness.lifetimeOf(usageOf(*alloca));
    bool hasStop = liveness.hasStop(lifetime);
    variables.push_back({alloca, ir::sizeOf(*alloca), std::move(lifetime), hasStop});
  }
  sort(variables, [](const Variable& a, const Variable& b) {
    return a.size != b.size ? a.size > b.size : a.alloca->comesBefore(b.alloca);
  });
  return variables;
}

// Metadata may promise that all lanes hold the same in a variable.
bool isUniform(const AllocaInst& variable) { return variable.hasMetadata("uniform"); }

bool canShare(const Variable& host, const Variable& guest) {
  // What is live at a stop goes into the frame, and must not drag anything else there.
  return host.hasStop == guest.hasStop && host.alloca->getType() == guest.alloca->getType() &&
         isUniform(*host.alloca) == isUniform(*guest.alloca);
}

// Puts the variable at the lowest offset that is free throughout its lifetime, if there is one.
bool tryToJoin(Group& group, Variable& variable) {
  const Variable& host = group.host();
  if (!canShare(host, variable)) return false;
  uint64_t offset = 0;
  for (const auto& [bytes, span] : group.busy) {
    if (offset + variable.size <= bytes.first) break;
    if (!span.overlaps(variable.lifetime.span)) continue;
    offset = std::max(offset, alignTo(bytes.second, variable.alloca->getAlign()));
    if (offset + variable.size > host.size) return false;
  }
  group.add(variable, offset);
  return true;
}

Type* typeOf(const Group& group) {
  const Variable& host = group.host();
  bool areAlike = all_of(group.members, [&](const Variable* member) {
    return member->alloca->getAllocatedType() == host.alloca->getAllocatedType() &&
           !member->alloca->isArrayAllocation();
  });
  return areAlike ? host.alloca->getAllocatedType()
                  : ArrayType::get(Type::getInt8Ty(host.alloca->getContext()), host.size);
}

void merge(const Group& group) {
  const Variable& host = group.host();
  BasicBlock& entry = *host.alloca->getParent();
  IRBuilder<> builder(&entry, entry.begin());
  AllocaInst* memory = builder.CreateAlloca(typeOf(group), host.alloca->getAddressSpace(), nullptr, "merged");
  memory->setMetadata("uniform", host.alloca->getMetadata("uniform"));
  for (const Variable* member : group.members) {
    AllocaInst* alloca = member->alloca;
    memory->setAlignment(std::max(memory->getAlign(), alloca->getAlign()));
    for (User* user : make_early_inc_range(alloca->users()))
      if (auto* marker = dyn_cast<LifetimeIntrinsic>(user)) marker->eraseFromParent();
    builder.SetInsertPoint(alloca);
    alloca->replaceAllUsesWith(ir::createOffset(builder, memory, member->offset));
    alloca->eraseFromParent();
  }
}

}  // namespace

PreservedAnalyses MergeAllocasPass::run(Function& function, FunctionAnalysisManager&) {
  if (function.hasOptNone() || ir::collect<AllocaInst>(function).size() < 2) return PreservedAnalyses::all();
  std::vector<Variable> variables = findVariables(function);
  std::vector<Group> groups;
  for (Variable& variable : variables)
    if (none_of(groups, [&](Group& group) { return tryToJoin(group, variable); }))
      groups.emplace_back().add(variable, 0);
  for (const Group& group : groups)
    if (group.members.size() > 1) merge(group);
  return preserveControlFlow(groups.size() < variables.size());
}

}  // namespace rl::passes

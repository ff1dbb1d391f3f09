#include "ir/continuations.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include "ir/payloads.h"

using namespace llvm;

namespace rl::ir {
namespace {

constexpr const char* kSites = "rl.sites";

}  // namespace

SmallVector<uint32_t> sitesOf(const Function& function) {
  SmallVector<uint32_t> sites;
  for (StringRef text : split(function.getFnAttribute(kSites).getValueAsString(), ','))
    if (uint32_t site = 0; to_integer(text, site)) sites.push_back(site);
  return sites;
}

void addSite(Function& continuation, uint32_t site) {
  std::string sites = continuation.getFnAttribute(kSites).getValueAsString().str();
  continuation.addFnAttr(kSites, sites + (sites.empty() ? "" : ",") + utostr(site));
}

Function& changeType(Function& function, FunctionType* type) {
  Function* changed = Function::Create(type, function.getLinkage());
  function.getParent()->getFunctionList().insert(function.getIterator(), changed);
  changed->takeName(&function);
  changed->addFnAttrs(AttrBuilder(function.getContext(), function.getAttributes().getFnAttrs()));
  changed->setCallingConv(function.getCallingConv());
  changed->copyMetadata(&function, 0);
  changed->splice(changed->begin(), &function);
  for (auto [from, to] : zip(function.args(), changed->args())) {
    if (from.getType() != to.getType()) continue;
    AttrBuilder attributes(function.getContext(), from.getAttributes());
    to.addAttrs(attributes);
    to.takeName(&from);
    from.replaceAllUsesWith(&to);
  }
  function.replaceAllUsesWith(changed);
  function.eraseFromParent();
  return *changed;
}

void createSuspend(IRBuilderBase& builder, abi::Action action) {
  createOp(builder, Op::Suspend, {builder.getInt32(uint32_t(action))});
}

void leaveAt(Instruction* position, abi::Action action, uint32_t site) {
  IRBuilder<> builder(position);
  CallInst* leave =
      createOp(builder, Op::Leave, {builder.getInt32(uint32_t(action)), builder.getInt32(site)});
  setPayloadRoom(*leave, payloadRoomOf(*position));
  changeToUnreachable(position);
}

Value* createInvocationField(IRBuilderBase& builder, size_t offset) {
  return createOffset(builder, createOp(builder, Op::Invocation), offset);
}

}  // namespace rl::ir

#include "frontend/dxil/code.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>

#include "frontend/common/failure.h"
#include "frontend/dxil/metadata.h"

namespace rl::dxil {
namespace {

using namespace frontend;

SourcePlace placeOf(const llvm::DILocation& location) {
  const auto* scope = llvm::dyn_cast_or_null<llvm::DIScope>(location.getRawScope());
  const auto* file = scope ? llvm::dyn_cast_or_null<llvm::DIFile>(scope->getRawFile()) : nullptr;
  return file ? SourcePlace{file->getFilename(), location.getLine(), location.getColumn()} : SourcePlace{};
}

void takePlaces(llvm::Function& function, Code& code) {
  unsigned precise = function.getContext().getMDKindID("dx.precise");
  function.clearMetadata();
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (const auto* location =
            llvm::dyn_cast_or_null<llvm::DILocation>(instruction.getDebugLoc().getAsMDNode()))
      code.places[&instruction] = placeOf(*location);
    instruction.setDebugLoc({});
    instruction.dropDbgRecords();
    instruction.dropUnknownNonDebugMetadata(precise);
  }
}

void load(llvm::Function& function, Code& code) {
  std::string_view name = plainName(function.getName());
  if (llvm::Error error = function.materialize())
    invalid("the DXIL bitcode of ", name, " is damaged: ", toString(std::move(error)));
  takePlaces(function, code);
  // Asking for LLVM's own words would take time quadratic in the number of faults.
  require(!llvm::verifyFunction(function), "function ", name, " is not valid LLVM IR");
}

}  // namespace

Code loadCode(llvm::Function& entry) {
  require(!entry.isDeclaration(), "shader ", plainName(entry.getName()), " has no code");
  Code code;
  llvm::SetVector<llvm::Function*> reached;
  reached.insert(&entry);
  for (size_t next = 0; next < reached.size(); ++next) {
    load(*reached[next], code);
    for (llvm::Instruction& instruction : llvm::instructions(reached[next])) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
      if (callee && !callee->isDeclaration()) reached.insert(callee);
      if (std::optional<uint64_t> opcode = opcodeOf(instruction)) code.opcodes.insert(*opcode);
    }
  }
  return code;
}

void loadEveryFunction(llvm::Module& module) {
  Code code;
  for (llvm::Function& function : module) {
    try {
      if (!function.isDeclaration()) load(function, code);
    } catch (const Failure&) {
      continue;
    }
  }
}

std::optional<uint64_t> opcodeOf(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || !callee->isDeclaration() || !callee->getName().starts_with("dx.op.")) return std::nullopt;
  const auto* opcode =
      call->arg_empty() ? nullptr : llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(0));
  require(opcode, "a call to ", callee->getName().str(), " has no constant opcode");
  return opcode->getLimitedValue();
}

}  // namespace rl::dxil

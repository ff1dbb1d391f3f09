// The rl.* operations of shader IR, which are calls to declared functions. ops.def describes each.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <optional>

namespace rl::ir {

enum class Op {
#define RL_OP(Name, ...) Name,
#include "ir/ops.def"
};

enum class Effects { Pure, ReadsState, State, Memory };

enum OpProperty : unsigned {
  kNone = 0,
  kConvergent = 1,
  kCrossLane = 2,  // the shader's subgroups must be kept
  kStop = 4,       // the invocation is suspended here
  kEndsShader = 8,
};

struct OpInfo {
  llvm::StringRef name;
  llvm::StringRef signature;
  Effects effects;
  unsigned properties;

  bool isOverloaded() const { return signature.contains('t'); }
};

const OpInfo& infoOf(Op op);
std::optional<Op> opOf(const llvm::Function& declaration);
std::optional<Op> opOf(const llvm::Value& value);
bool hasProperty(const llvm::Value& value, OpProperty property);
bool isQuery(Op op);

std::string mangledName(Op op, llvm::Type* overload);
llvm::FunctionType* typeOf(Op op, llvm::LLVMContext& context, llvm::Type* overload);

// Gives a declaration that was read from text the attributes that the table implies.
void setAttributes(llvm::Function& declaration, Op op);

// `overload` is needed where the operands do not tell it.
llvm::CallInst* createOp(llvm::IRBuilderBase& builder, Op op, llvm::ArrayRef<llvm::Value*> operands = {},
                         llvm::Type* overload = nullptr);

// A typed view of calls to one operation, for llvm::isa and llvm::dyn_cast. views.h names their operands.
template <Op kOp>
class OpCall : public llvm::CallInst {
 public:
  static bool classof(const llvm::Value* value) { return opOf(*value) == kOp; }

 protected:
  template <class T = uint32_t>
  T constant(unsigned operand) const {
    return T(llvm::cast<llvm::ConstantInt>(getArgOperand(operand))->getZExtValue());
  }
};

// The instructions of one class or view, in order. The list is a copy, so the function may be changed.
template <class View>
llvm::SmallVector<View*> collect(llvm::Function& function) {
  llvm::SmallVector<View*> found;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* view = llvm::dyn_cast<View>(&instruction)) found.push_back(view);
  return found;
}

// Hands the instruction's uses and name to `value`, and erases it.
void replace(llvm::Instruction* instruction, llvm::Value* value);

// A load of memory that nothing changes during a launch. It may be repeated after a stop.
llvm::LoadInst* createInvariantLoad(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* address,
                                    llvm::Align alignment = llvm::Align(4));

llvm::Value* createOffset(llvm::IRBuilderBase& builder, llvm::Value* address, int64_t bytes);

}  // namespace rl::ir

// The state of one translation, and checked access to the operands of the current instruction.
#pragma once

#include <set>
#include <variant>

#include "frontend/common/memory.h"
#include "frontend/common/shader.h"
#include "frontend/common/writer.h"
#include "frontend/spirv/values.h"
#include "ir/stage_inputs.h"

namespace rl::spirv {

enum class Number { Bool, Int, Float, Any };

// Each is a sum of widths: 16, 32 and 64.
struct FloatControls {
  unsigned preserved = 0;
  unsigned flushed = 0;
  unsigned towardsZero = 0;
};

struct WorkgroupMemory {
  uint64_t size = 0;
  llvm::Instruction* finalSize = nullptr;  // stands for the size until every variable is known
  bool hasBlocks = false;
  bool isZeroed = false;
};

// Of a vertex or fragment shader.
struct StageVariables {
  struct Slot {
    const Type* type;  // of a scalar
    uint64_t offset;
    uint32_t row;  // the first of two, for 64 bits
    ir::Interpolation interpolation;
  };
  struct Variable {
    Pointer variable;
    std::vector<Slot> slots;
  };

  std::vector<Variable> inputs, outputs;
  std::set<std::string_view> flags;  // attributes of stage_inputs.h
  bool hasInvariant = false;
};

class Translator : public ShaderWriter {
 public:
  Translator(const Binary& binary, Stage stage, llvm::Function& function);

  // Runs `action` with `instruction` as the current one.
  void visit(const Instruction& instruction, auto action) {
    const Instruction* outer = std::exchange(instruction_, &instruction);
    instruction.blame([&] {
      spend(instruction.size() / 4 + 1);
      action();
    });
    instruction_ = outer;
  }

  // Operands of the current instruction, by the index of their word.
  const Instruction& instruction() const { return *instruction_; }
  Op opcode() const { return instruction_->opcode(); }
  unsigned size() const { return instruction_->size(); }
  uint32_t word(unsigned index) const { return instruction_->word(index); }
  const Type& type(unsigned index) const { return lookUp(types, word(index), "a type"); }
  Value value(unsigned index);
  Value value(unsigned index, const Type& expected);
  Value value(unsigned index, Kind expected);
  Pointer pointer(unsigned index) { return pointerNamed(word(index)); }
  Pointer pointerNamed(Id id);
  // Whether the id has a meaning of that form by now.
  bool isValue(Id id) const { return meanings_.contains(id) && !isPointer(id); }
  bool isPointer(Id id) const {
    return meanings_.contains(id) && std::holds_alternative<Pointer>(meanings_.at(id));
  }
  // The leaves of a scalar, vector or matrix. A count of 0 allows any.
  Leaves numbers(unsigned index, Number number, size_t count = 0);
  Leaves leavesOf(unsigned index, llvm::Type* leaf, size_t count);
  // The same types and count as `model`.
  Leaves like(unsigned index, const Leaves& model) {
    return leavesOf(index, model[0]->getType(), model.size());
  }
  Scalar scalar(unsigned index, llvm::Type* leaf) { return leavesOf(index, leaf, 1)[0]; }
  // An integer of any width, as an i32.
  Scalar index(unsigned index);
  uint64_t constant(unsigned index);

  // Its result.
  const Type& resultType() const { return type(1); }
  // The type of every leaf of a scalar, vector or matrix result.
  llvm::Type* resultLeaf(Number number) const;
  void define(llvm::ArrayRef<Scalar> leaves);
  void define(const Value& value);
  void define(Pointer pointer);
  // Gives the result the meaning of another id.
  void defineAs(Id id);

  const Type& pointeeOf(const Type& pointer) const;
  void requireStage(std::initializer_list<Stage> stages) const;

  // Building.
  operator Builder&() { return b; }
  Scalar op(ir::Op op, llvm::ArrayRef<Scalar> operands = {}, llvm::Type* overload = nullptr);
  Scalar builtin(ir::Builtin builtin, unsigned component = 0) { return readBuiltin(b, builtin, component); }
  Scalar allocate(uint64_t size, uint64_t alignment, const llvm::Twine& name = "") {
    return frontend::allocate(b, size, alignment, name);
  }
  // Gives a variable outside functions its memory or binding, unless it has that already.
  void introduce(Id variable);

  const Binary& binary;
  ShaderInterface interface;
  std::unordered_map<Id, Type> types;
  // Those outside functions. Each is given memory or a binding when it is first used.
  std::map<Id, const Instruction*> variables;
  std::unordered_map<llvm::Constant*, llvm::GlobalVariable*> tables;  // by contents
  FloatControls floatControls;
  WorkgroupMemory workgroup;
  StageVariables stage;
  llvm::DenseMap<Scalar, std::string_view> variableNames;  // of payloads and callable data, by address
  std::string payloadType;                                 // of the incoming one; see ir::kPayloadType
  Scalar reportedAttributes = nullptr;
  uint64_t reportedAttributeSize = 0;

 private:
  using Meaning = std::variant<Value, Pointer>;
  const Meaning& meaningOf(Id id);

  const Instruction* instruction_ = nullptr;
  std::unordered_map<Id, Meaning> meanings_;
};

// Defines the result by `function` of the leaves of kCount operands of one type, from word `first` on.
template <size_t kCount>
bool elementwise(Translator& t, unsigned first, Number number, auto function) {
  std::array<Leaves, kCount> operands{t.numbers(first, number)};
  for (unsigned i = 1; i < kCount; ++i) operands[i] = t.like(first + i, operands[0]);
  t.define(std::apply([&](const auto&... lists) { return mapLeaves(function, lists...); }, operands));
  return true;
}

}  // namespace rl::spirv

// Describes a shader's functions and variables to a debugger. Each call is an inlined function.
//
// Variables get their names from DebugDeclare and DebugValue, or else from OpName. Few compilers give lexical
// blocks, so of two variables with one name, that which was last mentioned is shown.
#pragma once

#include <deque>
#include <set>

#include "frontend/spirv/debug_types.h"
#include "frontend/spirv/translator.h"

namespace rl::spirv {

class DebugVariables {
 public:
  explicit DebugVariables(Translator& t) : t_(t) {}

  // These two go round each translation of a function's body.
  void enter(Id function);
  void leave();

  // Sees each instruction before it is translated.
  void notice();

  // For the current instruction, which names a line. Null if it is not worth a stop.
  llvm::DILocation* locate(llvm::StringRef file, uint32_t line, uint32_t column);

 private:
  struct Variable {
    std::string name;
    std::optional<Pointer> copy;  // of a value that has no memory
  };
  using Visible = std::map<std::string, Id>;

  struct Call {
    Id function;
    llvm::DILocation* site;
    std::map<Id, Variable> variables;  // by OpVariable, OpFunctionParameter or DebugLocalVariable
    Visible visible;
    llvm::DISubprogram* subprogram = nullptr;
    std::vector<std::pair<llvm::DILocalScope*, Visible>> scopes;
  };

  std::optional<uint32_t> debugInfoIn(const Instruction& instruction) const;
  llvm::SmallVector<Id> mentionsIn(const Instruction& instruction) const;
  bool startsLine(const Instruction& instruction) const;
  void findVariables(Call& call) const;
  void copy(Variable& variable, const Value& value);
  void describe(size_t depth, llvm::DIFile* file, uint32_t line);
  std::optional<Pointer> memoryOfGlobal(Id id);
  void declare(const Call& call, llvm::DILocalScope* scope, llvm::StringRef name, const Pointer& memory);
  void declareGlobals();

  Translator& t_;
  llvm::DIBuilder builder_{*t_.function.getParent()};
  DebugTypes types_{t_.binary, builder_};
  std::unordered_map<Id, std::string> names_;  // of DebugLocalVariables, and of globals that have one
  std::set<Id> usedGlobals_;
  std::deque<Call> calls_;
  std::vector<Call*> stack_;
};

}  // namespace rl::spirv

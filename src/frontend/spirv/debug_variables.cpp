#include "frontend/spirv/debug_variables.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include "frontend/common/source_lines.h"
#include "frontend/spirv/memory.h"

namespace rl::spirv {
namespace {

constexpr uint32_t kDeclare = NonSemanticShaderDebugInfo100DebugDeclare;
constexpr uint32_t kValue = NonSemanticShaderDebugInfo100DebugValue;
// With more words, a DebugValue is of only a part of its variable.
constexpr unsigned kWholeValueWords = 8;

// Compilers name the copies that they make for calls and for indexing.
bool isTemporary(std::string_view name) {
  return name.empty() || name == "param" || name == "indexable" || name.starts_with("param.var") ||
         name.starts_with("temp.var");
}

}  // namespace

std::optional<uint32_t> DebugVariables::debugInfoIn(const Instruction& instruction) const {
  if (instruction.opcode() != Op::OpExtInst) return std::nullopt;
  auto set = t_.binary.instructionSets.find(instruction.word(3));
  if (set == t_.binary.instructionSets.end() || set->second != InstructionSet::DebugInfo) return std::nullopt;
  return instruction.word(4);
}

// What may be variables.
llvm::SmallVector<Id> DebugVariables::mentionsIn(const Instruction& instruction) const {
  auto word = [&](unsigned index) { return instruction.word(index); };
  switch (instruction.opcode()) {
      // clang-format off
    case Op::OpStore: return {word(1)};
    case Op::OpCopyMemory: return {word(1), word(2)};
    case Op::OpExecuteCallableKHR: return {word(2)};
    case Op::OpLoad: case Op::OpAccessChain: case Op::OpInBoundsAccessChain: return {word(3)};
    case Op::OpTraceRayKHR: return {word(11)};
    case Op::OpFunctionCall: return llvm::to_vector(instruction.wordsFrom(4));
    // clang-format on
    default:
      if (debugInfoIn(instruction) == kValue) return {word(5)};
      return {};
  }
}

bool DebugVariables::startsLine(const Instruction& instruction) const {
  return instruction.opcode() == Op::OpLine ||
         debugInfoIn(instruction) == NonSemanticShaderDebugInfo100DebugLine;
}

void DebugVariables::findVariables(Call& call) const {
  std::set<Id> defined;
  for (const Instruction& instruction : t_.binary.functions.at(call.function)) {
    if (instruction.opcode() == Op::OpVariable || instruction.opcode() == Op::OpFunctionParameter) {
      defined.insert(instruction.word(2));
      if (std::string_view name = t_.binary.name(instruction.word(2)); !isTemporary(name))
        call.variables[instruction.word(2)].name = name;
    }
    const std::optional<uint32_t> info = debugInfoIn(instruction);
    auto name = info == kDeclare || info == kValue ? names_.find(instruction.word(5)) : names_.end();
    if (name != names_.end() && (info == kValue || defined.contains(instruction.word(6))))
      call.variables[instruction.word(info == kValue ? 5 : 6)].name = name->second;
  }
  for (const auto& [id, variable] : call.variables) call.visible.try_emplace(variable.name, id);
}

void DebugVariables::enter(Id function) {
  Call& call = calls_.emplace_back(function, t_.b.getCurrentDebugLocation().get());
  stack_.push_back(&call);
  findVariables(call);
}

void DebugVariables::copy(Variable& variable, const Value& value) {
  if (!types_.of(*value.type)) return;
  if (!variable.copy) {
    variable.copy = allocate(t_, *value.type);
    t_.inPrologue([&] { storeZero(t_, *variable.copy); });
  }
  if (value.type->matches(*variable.copy->pointee)) store(t_, *variable.copy, value);
}

void DebugVariables::notice() {
  const Instruction& instruction = t_.instruction();
  const std::optional<uint32_t> info = debugInfoIn(instruction);
  if (info == NonSemanticShaderDebugInfo100DebugLocalVariable ||
      info == NonSemanticShaderDebugInfo100DebugGlobalVariable)
    names_[t_.word(info == NonSemanticShaderDebugInfo100DebugLocalVariable ? 2 : 12)] =
        lookUp(t_.binary.strings, t_.word(5), "a string");
  if (stack_.empty()) return;

  for (Id id : mentionsIn(instruction))
    if (t_.variables.contains(id)) usedGlobals_.insert(id);
  std::map<Id, Variable>& variables = stack_.back()->variables;
  if (info == kValue && t_.size() == kWholeValueWords && variables.contains(t_.word(5)) &&
      !t_.b.GetInsertBlock()->getTerminator() && t_.isValue(t_.word(6)))
    copy(variables.at(t_.word(5)), t_.value(6));

  // A parameter has its meaning by the time of the instruction after it.
  const Instruction* first = t_.binary.functions.at(stack_.back()->function).data();
  const Instruction* previous = &instruction == first ? nullptr : &instruction - 1;
  if (previous && previous->opcode() == Op::OpFunctionParameter && variables.contains(previous->word(2)) &&
      t_.isValue(previous->word(2)))
    t_.visit(*previous, [&] { copy(variables.at(t_.word(2)), t_.value(2)); });
}

// A function has the place of its first line. Its prologue has none, or a breakpoint on that line would stop
// before variables are in place.
void DebugVariables::describe(size_t depth, llvm::DIFile* file, uint32_t line) {
  Call& call = *stack_[depth];
  if (call.subprogram) return;
  if (depth == 0) {
    enableDebugInformation(*t_.function.getParent());
    builder_.createCompileUnit(llvm::dwarf::DW_LANG_C99, file, "Raylathe", false, "", 0);
  } else if (!call.site) {
    describe(depth - 1, file, line);
    const Call& caller = *stack_[depth - 1];
    call.site = llvm::DILocation::get(t_.b.getContext(), line, 0, caller.subprogram, caller.site);
  }
  // glslang appends the types of the parameters.
  const llvm::StringRef name = llvm::StringRef(t_.binary.name(call.function)).split('(').first;
  call.subprogram = builder_.createFunction(
      file, name.empty() ? "function" + std::to_string(call.function) : name.str(), "", file, line,
      builder_.createSubroutineType(builder_.getOrCreateTypeArray({nullptr})), /*ScopeLine=*/0,
      llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition | llvm::DISubprogram::SPFlagLocalToUnit);
  if (depth == 0) t_.function.setSubprogram(call.subprogram);
}

llvm::DILocation* DebugVariables::locate(llvm::StringRef file, uint32_t line, uint32_t column) {
  if (stack_.empty() || line == 0) return nullptr;
  llvm::DIFile* described = builder_.createFile(file, "");
  describe(stack_.size() - 1, described, line);

  Call& call = *stack_.back();
  const std::span<const Instruction> rest(&t_.instruction() + 1,
                                          &t_.binary.functions.at(call.function).back() + 1);
  const auto lineEnd = std::ranges::find_if(rest, [&](const Instruction& next) { return startsLine(next); });
  bool hasChanged = call.scopes.empty();
  for (const Instruction& next : llvm::make_range(rest.begin(), lineEnd))
    for (Id id : mentionsIn(next))
      if (auto variable = call.variables.find(id); variable != call.variables.end())
        hasChanged |= std::exchange(call.visible.at(variable->second.name), id) != id;
  if (hasChanged) {
    t_.spend(call.visible.size());
    call.scopes.emplace_back(builder_.createLexicalBlock(call.subprogram, described, line, 0), call.visible);
  }
  return llvm::DILocation::get(t_.b.getContext(), line, column,
                               builder_.createLexicalBlockFile(call.scopes.back().first, described),
                               call.site);
}

// A debugger finds only the stack, so other memory is reached through a pointer there.
void DebugVariables::declare(const Call& call, llvm::DILocalScope* scope, llvm::StringRef name,
                             const Pointer& memory) {
  llvm::DIType* type = types_.of(*memory.pointee);
  if (!type || memory.space != Space::Local || memory.variableOffset) return;
  t_.spend(1);
  Scalar address = memory.base;
  llvm::SmallVector<uint64_t> steps;
  if (llvm::isa<llvm::Argument>(address)) {
    address = t_.allocate(sizeof(void*), alignof(void*));
    t_.inPrologue([&] { t_.b.CreateStore(memory.base, address); });
    steps.push_back(llvm::dwarf::DW_OP_deref);
  }
  if (!llvm::isa<llvm::AllocaInst>(address)) return;
  llvm::DIExpression::appendOffset(steps, memory.offset);
  llvm::DISubprogram* function = call.subprogram;
  builder_.insertDeclare(
      address, builder_.createAutoVariable(scope, name, function->getFile(), function->getLine(), type),
      builder_.createExpression(steps),
      llvm::DILocation::get(t_.b.getContext(), function->getLine(), 0, scope, call.site),
      t_.function.getEntryBlock().begin());
}

void DebugVariables::leave() {
  const Call& call = *stack_.back();
  for (const auto& [scope, visible] : call.scopes)
    for (const auto& [name, id] : visible)
      if (const std::optional<Pointer>& copy = call.variables.at(id).copy; copy || t_.isPointer(id))
        declare(call, scope, name, copy ? *copy : t_.pointerNamed(id));
  stack_.pop_back();
  if (!stack_.empty() || !call.subprogram) return;
  declareGlobals();
  builder_.finalize();
}

// Built-ins and push constants are read at the start, so that they can be seen before the shader reads them.
std::optional<Pointer> DebugVariables::memoryOfGlobal(Id id) {
  if (!t_.isPointer(id)) return std::nullopt;
  Pointer variable = t_.pointerNamed(id);
  const bool isPushed = variable.space == Space::PushConstants;
  if ((!isPushed && !variable.builtinType) || variable.pointee->isLarge()) return variable;
  Variable pushed;
  t_.inPrologue([&] {
    const Value value = load(t_, variable);
    if (isPushed) copy(pushed, value);
  });
  return isPushed ? pushed.copy : variable;
}

// They belong to one invocation, so each function has them as variables of its own.
void DebugVariables::declareGlobals() {
  for (Id id : usedGlobals_) {
    const std::string_view name = names_.contains(id) ? names_.at(id) : t_.binary.name(id);
    const std::optional<Pointer> memory = name.empty() ? std::nullopt : memoryOfGlobal(id);
    if (!memory) continue;
    for (const Call& call : calls_)
      if (call.subprogram) declare(call, call.subprogram, name, *memory);
  }
}

}  // namespace rl::spirv

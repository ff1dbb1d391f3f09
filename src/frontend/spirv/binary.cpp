#define SPV_ENABLE_UTILITY_CODE
#include "frontend/spirv/binary.h"

#include <unordered_set>

namespace rl::spirv {
namespace {

constexpr size_t kHeaderWords = 5;
constexpr uint32_t kNewestVersion = 0x10600;
// OpExtInstWithForwardRefsKHR, which only non-semantic sets may use. It is newer than our headers.
constexpr Op kExtInstWithForwardReferences = Op(4433);

// Those that a decoration group can hand on.
constexpr spv::Decoration kGroupDecorations[] = {
    spv::Decoration::Aliased,       spv::Decoration::ArrayStride,    spv::Decoration::Binding,
    spv::Decoration::BufferBlock,   spv::Decoration::BuiltIn,        spv::Decoration::Coherent,
    spv::Decoration::DescriptorSet, spv::Decoration::Location,       spv::Decoration::MatrixStride,
    spv::Decoration::NoContraction, spv::Decoration::NonWritable,    spv::Decoration::Offset,
    spv::Decoration::Block,         spv::Decoration::FPRoundingMode, spv::Decoration::RowMajor,
    spv::Decoration::SpecId,        spv::Decoration::Volatile,       spv::Decoration::Component,
    spv::Decoration::Index,         spv::Decoration::Flat,           spv::Decoration::NoPerspective,
    spv::Decoration::Centroid,      spv::Decoration::Sample,         spv::Decoration::Invariant};

void checkHeader(std::span<const uint32_t> words) {
  require(words.size() >= kHeaderWords, "the SPIR-V module is shorter than its header");
  require(words[0] == spv::MagicNumber, "the module does not start with SPIR-V's magic number");
  if (words[1] > kNewestVersion) refuse("SPIR-V version ", words[1] >> 16, ".", words[1] >> 8 & 0xff);
}

InstructionSet instructionSetNamed(const std::string& name) {
  if (name == "GLSL.std.450") return InstructionSet::Glsl;
  if (name == "NonSemantic.Shader.DebugInfo.100") return InstructionSet::DebugInfo;
  if (name == "NonSemantic.DebugPrintf") return InstructionSet::DebugPrintf;
  if (name.starts_with("NonSemantic.") || name == "OpenCL.DebugInfo.100") return InstructionSet::NonSemantic;
  refuse("instruction set ", name);
}

}  // namespace

uint32_t Instruction::word(unsigned index) const {
  require(index < size(), "too few operands");
  return words_[index];
}

std::span<const uint32_t> Instruction::wordsFrom(unsigned index) const {
  require(index <= size(), "too few operands");
  return words_.subspan(index);
}

std::string Instruction::string(unsigned index) const {
  std::span<const uint32_t> words = wordsFrom(index);
  std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  size_t length = bytes.find('\0');
  require(length != std::string_view::npos, "a string has no end");
  return std::string(bytes.substr(0, length));
}

uint64_t Instruction::number(unsigned index, unsigned bits) const {
  return word(index) | (bits > 32 ? uint64_t(word(index + 1)) << 32 : 0);
}

std::optional<Id> Instruction::result() const {
  bool hasResult = false;
  bool hasType = false;
  spv::HasResultAndType(opcode(), &hasResult, &hasType);
  return hasResult ? std::optional(word(hasType ? 2 : 1)) : std::nullopt;
}

void Instruction::sign(Failure& failure) const {
  if (std::exchange(failure.namesInstruction, true)) return;
  std::string name = nameOf(opcode());
  failure.error = makeError(failure.error.kind, name.starts_with("Op") ? "" : "instruction ", name,
                            " at word ", position_, ": ", failure.error.message);
}

Binary::Binary(std::span<const uint32_t> words) {
  checkHeader(words);
  std::unordered_set<Id> results;
  for (size_t position = kHeaderWords; position < words.size();) {
    size_t size = words[position] >> spv::WordCountShift;
    bool fits = size > 0 && size <= words.size() - position;
    Instruction instruction(words.subspan(position, fits ? size : 1), position);
    instruction.blame([&] {
      require(fits, "its word count is zero or runs past the end of the module");
      if (std::optional<Id> id = instruction.result())
        require(results.insert(*id).second, "%", *id, " is defined twice");
      index(instruction);
    });
    position += size;
  }
  require(!openFunction_, "the last function has no OpFunctionEnd");
}

void Binary::index(const Instruction& instruction) {
  if (instruction.opcode() == kExtInstWithForwardReferences) return;
  auto word = [&](unsigned index) { return instruction.word(index); };
  switch (instruction.opcode()) {
    case Op::OpNop:
    case Op::OpSource:
    case Op::OpSourceContinued:
    case Op::OpSourceExtension:
    case Op::OpModuleProcessed:
    case Op::OpExtension:  // all that matters in one comes with a capability or an instruction
    case Op::OpMemoryModel:
    case Op::OpDecorationGroup:
    case Op::OpDecorateId:
    case Op::OpDecorateString:
    case Op::OpMemberDecorateString:
      return;
    case Op::OpCapability:
      return capabilities.push_back(spv::Capability(word(1)));
    case Op::OpEntryPoint: {
      std::string name = instruction.string(3);
      return entryPoints.push_back(
          {spv::ExecutionModel(word(1)), word(2), name, instruction.wordsFrom(4 + name.size() / 4)});
    }
    case Op::OpExecutionMode:
    case Op::OpExecutionModeId:
      return executionModes.push_back(instruction);
    case Op::OpExtInstImport:
      instructionSets[word(1)] = instructionSetNamed(instruction.string(2));
      return;
    case Op::OpString:
      strings[word(1)] = instruction.string(2);
      return;
    case Op::OpName:
      names_[word(1)] = instruction.string(2);
      return;
    case Op::OpMemberName:
      memberNames_[{word(1), word(2)}] = instruction.string(3);
      return;
    case Op::OpDecorate:
      return decorate(word(1), kWhole, instruction, 2);
    case Op::OpMemberDecorate:
      return decorate(word(1), word(2), instruction, 3);
    case Op::OpGroupDecorate:
      for (Id target : instruction.wordsFrom(2)) applyGroup(word(1), target, kWhole);
      return;
    case Op::OpGroupMemberDecorate:
      for (unsigned i = 2; i < instruction.size(); i += 2) applyGroup(word(1), word(i), word(i + 1));
      return;
    case Op::OpFunction:
      require(!openFunction_, "it is inside another function");
      openFunction_ = &functions[word(2)];
      return;
    case Op::OpFunctionEnd:
      require(std::exchange(openFunction_, nullptr), "it is outside any function");
      return;
    default:
      (openFunction_ ? *openFunction_ : declarations).push_back(instruction);
  }
}

void Binary::decorate(Id id, uint32_t member, const Instruction& instruction, unsigned word) {
  decorations_[{id, member, spv::Decoration(instruction.word(word))}] = instruction.wordOrZero(word + 1);
}

void Binary::applyGroup(Id group, Id id, uint32_t member) {
  for (spv::Decoration kind : kGroupDecorations)
    if (std::optional<uint32_t> operand = decoration(group, kind))
      decorations_[{id, member, kind}] = *operand;
}

std::optional<uint32_t> Binary::decoration(Id id, spv::Decoration decoration, uint32_t member) const {
  auto found = decorations_.find({id, member, decoration});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

std::string_view Binary::memberName(Id structure, uint32_t member) const {
  auto found = memberNames_.find({structure, member});
  return found == memberNames_.end() ? std::string_view() : found->second;
}

std::string_view Binary::name(Id id) const {
  auto found = names_.find(id);
  return found == names_.end() ? std::string_view() : found->second;
}

}  // namespace rl::spirv

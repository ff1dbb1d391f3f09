// Splits a module into instructions, and indexes what can be understood without types.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "frontend/spirv/failure.h"
#include "frontend/spirv/names.h"

namespace rl::spirv {

using Id = uint32_t;

// Words are numbered as in the specification's tables: word 0 holds the opcode.
class Instruction {
 public:
  Instruction(std::span<const uint32_t> words, size_t position) : words_(words), position_(position) {}

  Op opcode() const { return Op(words_[0] & spv::OpCodeMask); }
  unsigned size() const { return words_.size(); }
  uint32_t word(unsigned index) const;
  uint32_t wordOrZero(unsigned index) const { return index < size() ? words_[index] : 0; }
  std::span<const uint32_t> wordsFrom(unsigned index) const;
  std::string string(unsigned index) const;
  // A literal of one word, or of two if it has more than 32 bits.
  uint64_t number(unsigned index, unsigned bits) const;
  std::optional<Id> result() const;
  // Other words that count as being in the same place.
  Instruction rewritten(std::span<const uint32_t> words) const { return {words, position_}; }

  // Runs `action`, and puts this instruction's name on a failure that has none yet.
  void blame(auto action) const {
    try {
      action();
    } catch (Failure& failure) {
      sign(failure);
      throw;
    }
  }

 private:
  void sign(Failure& failure) const;

  std::span<const uint32_t> words_;
  size_t position_;
};

struct EntryPoint {
  spv::ExecutionModel model;
  Id function;
  std::string name;
  std::span<const Id> interface;
};

enum class InstructionSet { Glsl, DebugInfo, DebugPrintf, NonSemantic };

class Binary {
 public:
  static constexpr uint32_t kWhole = ~0u;  // in place of a member's index

  explicit Binary(std::span<const uint32_t> words);

  // The decoration's first operand, or 0 if it has none.
  std::optional<uint32_t> decoration(Id id, spv::Decoration decoration, uint32_t member = kWhole) const;
  std::string_view name(Id id) const;
  std::string_view memberName(Id structure, uint32_t member) const;

  std::vector<spv::Capability> capabilities;
  std::vector<EntryPoint> entryPoints;
  std::vector<Instruction> executionModes;
  std::vector<Instruction> declarations;             // types, constants and variables
  std::map<Id, std::vector<Instruction>> functions;  // without OpFunction and OpFunctionEnd
  std::unordered_map<Id, InstructionSet> instructionSets;
  std::unordered_map<Id, std::string> strings;

 private:
  void index(const Instruction& instruction);
  void decorate(Id id, uint32_t member, const Instruction& instruction, unsigned word);
  void applyGroup(Id group, Id id, uint32_t member);

  std::vector<Instruction>* openFunction_ = nullptr;
  std::unordered_map<Id, std::string> names_;
  std::map<std::pair<Id, uint32_t>, std::string> memberNames_;
  std::map<std::tuple<Id, uint32_t, spv::Decoration>, uint32_t> decorations_;
};

}  // namespace rl::spirv

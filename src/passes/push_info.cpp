#include "passes/push_info.h"

#include "ir/push_mode.h"

using namespace llvm;

namespace rl::passes {
namespace {

void printBuffer(raw_ostream& out, const ConstantBuffer& buffer) {
  const abi::PushedBuffer& source = buffer.source;
  if (buffer.slot)
    out << "slot " << *buffer.slot;
  else if (source.isStateless())
    out << "address in word " << source.addressWord;
  else
    out << "descriptor " << source.descriptor << " of the table in word " << source.addressWord;
  if (source.offsetWord != abi::PushedBuffer::kNone)
    out << " plus " << (source.hasSignedOffset ? "signed " : "") << "word " << source.offsetWord;
}

}  // namespace

void PushInfo::print(raw_ostream& out) const {
  auto endLine = [&](unsigned parameter) {
    out << " -> " << (isUniform.at(parameter) ? "uniform" : "varying") << " parameter " << parameter << '\n';
  };
  out << "  push mode: " << kPushModeNames[size_t(mode)] << '\n';
  for (auto [word, parameter] : runtimeValues) {
    out << "  runtime value " << word;
    endLine(parameter);
  }
  for (auto [place, parameter] : gathered) {
    out << "  slot " << place.first << ", word " << place.second;
    endLine(parameter);
  }
  for (const PushedRange& range : ranges) {
    out << "  range of " << range.size << " bytes at " << range.offset << " of ";
    printBuffer(out, range.buffer);
    out << '\n';
    for (auto [offset, parameter] : range.parameters) {
      out << "    byte " << offset;
      endLine(parameter);
    }
  }
  for (auto [index, input] : inputs) {
    out << "  input " << index << ", interpolation " << uint32_t(input.interpolation);
    endLine(input.parameter);
  }
}

}  // namespace rl::passes

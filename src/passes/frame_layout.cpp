#include "passes/frame_layout.h"

#include <llvm/Support/FormatVariadic.h>

#include <map>

#include "ir/ops.h"
#include "ir/shader.h"
#include "ir/values.h"

using namespace llvm;

namespace rl::passes {
namespace {

// Variables beyond this many bytes go to the frame too: a thread's stack must hold them for a whole batch.
constexpr uint64_t kMaxStackVariables = 8 << 10;
constexpr uint64_t kWord = 4;

using ByFallingAlignment = std::multimap<Align, AllocaInst*, std::greater<>>;

ByFallingAlignment frameVariables(Function& shader, const Crossings& spilled) {
  ByFallingAlignment variables;
  uint64_t onStack = 0;
  for (AllocaInst* variable : ir::collect<AllocaInst>(shader)) {
    if (onStack + ir::sizeOf(*variable) > kMaxStackVariables || outlastsStop(*variable, spilled))
      variables.emplace(variable->getAlign(), variable);
    else
      onStack += ir::sizeOf(*variable);
  }
  return variables;
}

// First fit, in order of definition, so that values which are spilled together tend to be neighbours. A value
// is stored at the end of a block and filled at the start of one, so it holds its words between blocks.
void placeSpills(const Crossings& spilled, FrameLayout& layout) {
  uint64_t start = alignTo(layout.size, kWord);
  std::vector<BitVector> busy;  // for each word, the blocks after which it is taken
  for (const auto& [value, crossing] : spilled) {
    const DataLayout& data = value->getDataLayout();
    uint64_t words = divideCeil(data.getTypeStoreSize(value->getType()).getFixedValue(), kWord);
    auto isFree = [&](uint64_t word) {
      return word >= busy.size() || !busy[word].anyCommon(crossing.liveOut);
    };
    uint64_t first = 0;
    while (!isAligned(data.getABITypeAlign(value->getType()), start + first * kWord) ||
           !all_of(seq(first, first + words), isFree))
      ++first;
    busy.resize(std::max<size_t>(busy.size(), first + words));
    for (uint64_t word : seq(first, first + words)) busy[word] |= crossing.liveOut;
    layout.spills.push_back({value, start + first * kWord, words * kWord});
  }
  layout.spillSize = busy.size() * kWord;
  layout.size = start + layout.spillSize;
}

}  // namespace

FrameLayout layOutFrame(Function& shader, const Crossings& spilled) {
  FrameLayout layout;
  layout.size = layout.argumentSize = ir::numberOf(shader, ir::kArgumentSize);
  for (auto [alignment, variable] : frameVariables(shader, spilled)) {
    layout.variables.push_back({variable, alignTo(layout.size, alignment), ir::sizeOf(*variable)});
    layout.size = layout.variables.back().offset + ir::sizeOf(*variable);
  }
  placeSpills(spilled, layout);
  layout.size = alignTo(layout.size, 16);
  return layout;
}

void FrameLayout::print(raw_ostream& out) const {
  constexpr const char* kRow = "    {0,6} {1,6}  {2,-10}";
  out << formatv(kRow, "offset", "size", "kind") << "type and name\n";
  if (argumentSize) out << formatv(kRow, 0, argumentSize, "arguments") << '\n';
  for (const FrameEntry& entry : concat<const FrameEntry>(variables, spills)) {
    auto* variable = dyn_cast<AllocaInst>(entry.value);
    out << formatv(kRow, entry.offset, entry.size, variable ? "variable" : "spill")
        << *(variable ? variable->getAllocatedType() : entry.value->getType()) << ' '
        << entry.value->getName() << '\n';
  }
}

}  // namespace rl::passes

#include "passes/push_constants.h"

#include <set>

#include "ir/pushed.h"
#include "passes/lower_buffer_addresses.h"
#include "passes/push_sums.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

constexpr uint32_t kWord = sizeof(uint32_t);
constexpr uint32_t kGatherSlots = 16, kGatherWords = 1024;
// Three quarters of a register file.
constexpr uint32_t kPushRegisters = 96;

Instruction& endOfCasts(Instruction& read) {
  Instruction* last = &read;
  while (last->hasOneUse()) {
    auto* cast = dyn_cast<CastInst>(last->user_back());
    if (!cast || !cast->isNoopCast(read.getDataLayout())) break;
    last = cast;
  }
  return *last;
}

std::optional<uint32_t> constantElementOf(const User* user, const ConstantRead& read) {
  const auto* extract = dyn_cast<ExtractElementInst>(user);
  const auto* index = extract ? dyn_cast<ConstantInt>(extract->getIndexOperand()) : nullptr;
  return index && index->getValue().ult(read.words) ? std::optional<uint32_t>(index->getZExtValue())
                                                    : std::nullopt;
}

uint64_t budgetOf(uint64_t threshold, const PushInfo& info, const PushOptions& options) {
  uint32_t highestInput = info.inputs.empty() ? 0 : info.inputs.rbegin()->first;
  if (highestInput >= kPushRegisters) return 0;
  return std::min<uint64_t>(threshold * kPushUnit, (kPushRegisters - highestInput) * options.registerBytes);
}

struct Candidate {
  PushedRange range;
  SmallVector<const ConstantRead*> reads;  // into one array, which is in program order
};

// One range for each buffer, in the order in which they are first read.
std::vector<Candidate> collectRanges(ArrayRef<ConstantRead> reads, uint64_t budget) {
  std::vector<Candidate> candidates;
  std::map<ConstantBuffer::Identity, size_t> positions;
  for (const ConstantRead& read : reads) {
    uint64_t begin = alignDown(read.offset, kPushUnit);
    uint64_t end = alignTo(uint64_t(read.offset) + read.words * kWord, kPushUnit);
    if (end - begin > budget) continue;
    auto [position, isNew] = positions.try_emplace(read.buffer.identity(), candidates.size());
    if (isNew) candidates.push_back({{read.buffer, begin}});
    auto& [range, members] = candidates[position->second];
    begin = std::min(begin, range.offset);
    end = std::max(end, range.offset + range.size);
    if (end - begin > budget) continue;
    range.offset = begin;
    range.size = end - begin;
    members.push_back(&read);
  }
  return candidates;
}

std::vector<Candidate> chooseRanges(ArrayRef<ConstantRead> reads, uint64_t budget,
                                    const PushOptions& options) {
  std::vector<Candidate> candidates = collectRanges(reads, budget), chosen;
  if (!options.takesRangesInOrder)
    sort(candidates, [](const Candidate& a, const Candidate& b) {
      return std::pair(b.range.size, a.reads.front()) < std::pair(a.range.size, b.reads.front());
    });
  for (Candidate& candidate : candidates) {
    if (candidate.range.size > budget || chosen.size() >= std::min(options.maxRanges, kMaxPushedRanges))
      continue;
    budget -= candidate.range.size;
    chosen.push_back(std::move(candidate));
  }
  return chosen;
}

bool canGather(const ConstantBuffer& buffer, uint32_t offset, uint32_t words) {
  return buffer.slot && *buffer.slot < kGatherSlots && offset / kWord + words <= kGatherWords;
}

}  // namespace

PushMode modeThatPushesMost(Function& shader, const PushOptions& options) {
  std::vector<ConstantRead> reads = findConstantReads(shader, options);
  std::set<ConstantBuffer::Location> gathered, inRanges;
  auto insert = [](auto& words, const ConstantRead& read) {
    for (uint32_t word : seq(read.words)) words.emplace(read.buffer.identity(), read.offset + word * kWord);
  };
  for (const ConstantRead& read : reads)
    if (canGather(read.buffer, read.offset, read.words)) insert(gathered, read);
  for (const Candidate& candidate : chooseRanges(reads, budgetOf(options.threshold, {}, options), options))
    for (const ConstantRead* read : candidate.reads) insert(inRanges, *read);
  return gathered.size() > inRanges.size() ? PushMode::Gather : PushMode::Simple;
}

void ConstantPusher::pushRuntimeValue(Instruction& read) {
  std::optional<uint32_t> word = rootWordOf(read);
  if (!word) return;
  Instruction& pull = endOfCasts(read);
  auto bitsOf = [&](Type* type) { return read.getDataLayout().getTypeSizeInBits(type).getFixedValue(); };
  Type* type = pull.getType();
  IRBuilder<> builder(&pull);
  // At an odd word it would be misaligned.
  if (*word % 2 && bitsOf(type->getScalarType()) == 64)
    type = FixedVectorType::get(builder.getInt32Ty(), bitsOf(type) / 32);
  auto [first, last] = info_.runtimeValues.equal_range(*word);
  auto shared = std::find_if(first, last, [&](auto entry) {
    return bitsOf(parameters_.at(entry.second)->getType()) == bitsOf(type);
  });
  if (shared == last)
    shared = info_.runtimeValues.emplace(*word, parameters_.add(type, ir::kFromRoot, *word, true));
  parameters_.replace(pull, createSameBits(builder, parameters_.at(shared->second), pull.getType()));
}

void ConstantPusher::pushWords(const ConstantRead& read) {
  LoadInst* load = read.load;
  if (!all_of(load->users(), [&](User* user) { return constantElementOf(user, read).has_value(); }))
    return gather({load, &read, read.offset, read.words});
  SmallVector<Reader> elements;
  for (User* user : load->users())
    elements.push_back(
        {cast<Instruction>(user), &read, read.offset + *constantElementOf(user, read) * kWord, 1});
  sort(elements, [](const Reader& a, const Reader& b) { return a.offset < b.offset; });
  for (const Reader& element : elements) gather(element);
}

void ConstantPusher::gather(const Reader& reader) {
  const ConstantBuffer& buffer = reader.read->buffer;
  if (!canGather(buffer, reader.offset, reader.words)) return;
  size_t newWords = count_if(seq(reader.words), [&](uint32_t word) {
    return !words_.contains({buffer.identity(), reader.offset + word * kWord});
  });
  if (newWords && words_.size() + info_.runtimeValues.size() + newWords > threshold_ * kPushUnit / kWord)
    return;
  take(reader, [&](uint32_t offset, unsigned parameter) {
    info_.gathered.insert({{*buffer.slot, offset / kWord}, parameter});
  });
}

void ConstantPusher::pushRanges(ArrayRef<ConstantRead> reads, const PushOptions& options) {
  DenseMap<const ConstantRead*, size_t> rangeOf;
  for (const auto& [range, members] : chooseRanges(reads, budgetOf(threshold_, info_, options), options)) {
    for (const ConstantRead* read : members) rangeOf[read] = info_.ranges.size();
    info_.ranges.push_back(range);
  }
  for (const ConstantRead& read : reads)
    if (auto range = rangeOf.find(&read); range != rangeOf.end())
      take({read.load, &read, read.offset, read.words}, [&](uint32_t offset, unsigned parameter) {
        info_.ranges[range->second].parameters[offset] = parameter;
      });
}

void ConstantPusher::take(const Reader& reader, function_ref<void(uint32_t, unsigned)> onNewWord) {
  const ConstantRead& read = *reader.read;
  for (uint32_t element = 0; element < reader.words; ++element) {
    uint32_t offset = reader.offset + element * kWord, extent = read.access ? read.end - offset : kWord;
    auto [entry, isNew] = words_.try_emplace({read.buffer.identity(), offset});
    Word& word = entry->second;
    if (isNew) {
      word = {parameters_.add(reader.pull->getType()->getScalarType(), ir::kFromBlock, 0, true),
              {read.buffer.source, offset, extent}};
      onNewWord(offset, word.parameter);
    }
    word.source.extent = std::min(word.source.extent, extent);
  }
  readers_.push_back(reader);
}

// An access that crosses the end of its buffer reads nothing but zeros. The runtime applies that rule for the
// shortest access to each word, so a longer one to the same word keeps its own check.
Value* ConstantPusher::createWord(IRBuilderBase& builder, const Reader& reader, uint32_t offset) const {
  const ConstantRead& read = *reader.read;
  const Word& word = words_.at({read.buffer.identity(), offset});
  Type* type = reader.pull->getType()->getScalarType();
  Value* value = createSameBits(builder, parameters_.at(word.parameter), type);
  if (!read.access || read.end - offset == word.source.extent) return value;
  return builder.CreateSelect(createIsInside(builder, *read.access), value, Constant::getNullValue(type));
}

void ConstantPusher::finish() {
  for (const Word& word : make_second_range(words_)) {
    parameters_.renumber(word.parameter, info_.block.size());
    info_.block.push_back(word.source);
  }
  for (const Reader& reader : readers_)
    parameters_.replace(*reader.pull, [&](IRBuilderBase& builder, unsigned element) {
      return createWord(builder, reader, reader.offset + element * kWord);
    });
}

}  // namespace rl::passes

#include "ir/print_buffer.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace rl::ir {

Value* createPrintRecord(IRBuilderBase& builder, Value* buffer, Value* invocation, Value* format,
                         std::span<Value* const> values) {
  SmallVector<Value*> slots{invocation, builder.getInt64(values.size()), format};
  append_range(slots, values);
  Type* slot = builder.getInt64Ty();
  Value* start = builder.CreateAtomicRMW(AtomicRMWInst::Add, buffer, builder.getInt64(slots.size()), {},
                                         AtomicOrdering::Monotonic);
  Value* isLost = builder.CreateICmpUGE(start, builder.getInt64(kPrintCapacity));
  Value* record = builder.CreateGEP(slot, buffer,
                                    builder.CreateSelect(isLost, builder.getInt64(kPrintDiscardSlot), start));
  for (auto [index, value] : enumerate(slots))
    builder.CreateStore(value, builder.CreateConstGEP1_64(slot, record, 1 + index));
  return isLost;
}

Result<PrintedSlots> downloadPrinted(const std::function<Status(std::span<std::byte>, uint64_t)>& download) {
  uint64_t claimed = 0;
  RL_TRY(download(std::as_writable_bytes(std::span(&claimed, 1)), 0));
  PrintedSlots printed{std::vector<uint64_t>(std::min(claimed, kPrintDiscardSlot)), claimed > kPrintCapacity};
  if (claimed) RL_TRY(download(std::as_writable_bytes(std::span(printed.slots)), sizeof claimed));
  return printed;
}

std::vector<PrintRecord> printRecordsIn(std::span<const uint64_t> slots) {
  std::vector<PrintRecord> records;
  for (size_t start = 0; start < kPrintCapacity && start + kPrintHeaderSlots <= slots.size();) {
    const uint64_t invocation = slots[start], count = slots[start + 1], format = slots[start + 2];
    start += kPrintHeaderSlots;
    if (count > slots.size() - start) break;
    records.push_back({invocation, format, slots.subspan(start, count)});
    start += count;
  }
  std::ranges::sort(records, {}, [](const PrintRecord& record) {
    return std::pair(record.invocation, record.values.data());
  });
  return records;
}

}  // namespace rl::ir

// Printing by way of a buffer, which the host reads after the launch.
//
// It is 64-bit slots: the number of slots claimed so far, then records. A record is a header and its values.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "support/result.h"

namespace llvm {
class IRBuilderBase;
class Value;
}  // namespace llvm

namespace rl::ir {

constexpr uint64_t kPrintHeaderSlots = 3;  // the invocation, the number of values, and the format
constexpr uint64_t kMaxPrintValues = 1024;
// Records that would start here or later are lost.
constexpr uint64_t kPrintCapacity = 2 << 20;
// Lost records are all written past the end of the last one that may count.
constexpr uint64_t kPrintDiscardSlot = kPrintCapacity + kPrintHeaderSlots + kMaxPrintValues;
constexpr uint64_t kPrintBufferSlots = 1 + kPrintDiscardSlot + kPrintHeaderSlots + kMaxPrintValues;

// All but the buffer are i64. Gives whether the record is lost.
llvm::Value* createPrintRecord(llvm::IRBuilderBase& builder, llvm::Value* buffer, llvm::Value* invocation,
                               llvm::Value* format, std::span<llvm::Value* const> values);

struct PrintedSlots {
  std::vector<uint64_t> slots;  // after the first
  bool hasLostSome = false;
};

// `download(bytes, offset)` reads the buffer.
Result<PrintedSlots> downloadPrinted(const std::function<Status(std::span<std::byte>, uint64_t)>& download);

struct PrintRecord {
  uint64_t invocation, format;
  std::span<const uint64_t> values;
};

// By invocation, and then in the order of its calls.
std::vector<PrintRecord> printRecordsIn(std::span<const uint64_t> slots);

}  // namespace rl::ir

#include "cuda/launch/printer.h"

#include <algorithm>
#include <map>

#include "ir/print_buffer.h"
#include "ir/print_format.h"

namespace rl::cuda {

Result<uint64_t> Printer::prepare(const Program& program) {
  auto prints = [](const Program::Member& member) { return !member.code->formats.empty(); };
  if (std::ranges::none_of(program.members(), prints)) return uint64_t{0};
  if (!buffer_.size()) buffer_ = RL_TRY(gpu_.allocate(ir::kPrintBufferSlots * sizeof(uint64_t)));
  RL_TRY(gpu_.fillBytes(buffer_.address(), 0, sizeof(uint64_t)));
  return buffer_.address();
}

Status Printer::print(const Program& program) {
  std::map<uint64_t, std::string_view> formats;
  for (const Program::Member& member : program.members())
    for (const PrintFormat& format : member.code->formats) formats[format.key] = format.text;
  const ir::PrintedSlots printed =
      RL_TRY(ir::downloadPrinted([&](std::span<std::byte> bytes, uint64_t offset) {
        return gpu_.download(bytes, buffer_.address() + offset);
      }));
  for (const ir::PrintRecord& record : ir::printRecordsIn(printed.slots))
    sink_(ir::formatValues(formats[record.format], record.values));
  if (printed.hasLostSome) sink_("[debugPrintfEXT's buffer is full: later output is lost]");
  return {};
}

}  // namespace rl::cuda

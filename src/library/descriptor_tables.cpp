#include "library/descriptor_tables.h"

namespace raylathe {

Status DescriptorTable::fill(rl::Transfers& transfers, std::vector<BoundArguments::Descriptors> descriptors) {
  contents.resize(descriptors.size());
  for (size_t i = 0; i < descriptors.size(); ++i) {
    auto& [offset, bytes] = descriptors[i];
    bytes.resize(std::max(bytes.size(), contents[i].bytes.size()));  // wipes the end of a longer array
    if (bytes != contents[i].bytes) RL_TRY(transfers.upload(memory->address() + offset, bytes));
  }
  contents = std::move(descriptors);
  return {};
}

Result<DescriptorTable> DescriptorTables::borrow(rl::Device& device, uint64_t size) {
  if (std::optional<DescriptorTable> table = spare_.take()) return std::move(*table);
  return DescriptorTable{RL_TRY(device.allocate(size, rl::MemoryKind::Local))};
}

}  // namespace raylathe

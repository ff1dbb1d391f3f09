// Allocating a table of descriptors takes longer than a small launch, so a program keeps those it has used.
#pragma once

#include "device/device.h"
#include "library/binding.h"
#include "support/spares.h"

namespace raylathe {

struct DescriptorTable {
  std::unique_ptr<rl::Memory> memory;
  std::vector<BoundArguments::Descriptors> contents;

  // Writes what has changed. Each launch of a program gives the same bindings in the same order.
  Status fill(rl::Transfers& transfers, std::vector<BoundArguments::Descriptors> descriptors);
};

// Each of the launches that run at once has a table of its own.
class DescriptorTables {
 public:
  Result<DescriptorTable> borrow(rl::Device& device, uint64_t size);
  void giveBack(DescriptorTable table) { spare_.put(std::move(table)); }

 private:
  rl::Spares<DescriptorTable> spare_;
};

}  // namespace raylathe

// The digest with which DXC's validator signs a container.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace rl::dxil {

// It is MD5 with a padding of its own, which llvm::MD5 cannot be given.
std::array<uint32_t, 4> digestOf(std::string_view bytes);

}  // namespace rl::dxil

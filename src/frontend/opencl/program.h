// Compiles OpenCL C with clang, and describes its kernels. docs/opencl.md lists what is supported. No LLVM.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "raylathe/data_type.h"
#include "support/result.h"

namespace rl::opencl {

// Private is that of a parameter that is passed by value.
enum class AddressSpace { Private, Global, Constant, Local };

struct Parameter {
  std::string name;
  std::string typeName;  // as the source spells it, without qualifiers: "float4*", "Camera"
  AddressSpace space = AddressSpace::Private;
  raylathe::DataType type;  // of the value, or of what the pointer points to
  bool isConst = false;     // what the pointer points to is const, or in constant memory

  // Its place among the packed arguments. A global or constant pointer is a device address of 8 bytes, and a
  // local pointer is a number of bytes, also of 8.
  uint32_t offset = 0;
  uint32_t size = 0;
};

using Extent = std::array<uint32_t, 3>;

constexpr uint32_t kMaxArgumentSize = 2048;

struct Kernel {
  std::string name;
  std::vector<Parameter> parameters;
  uint32_t argumentSize = 0;  // a multiple of 8
  std::optional<Extent> requiredGroupSize;
  std::optional<Extent> groupSizeHint;
  bool prints = false;
  bool mayFail = false;  // by passing a limit of its ray queries
  // It uses barriers, local IDs or other functions of a group, so the work-group's size may matter to it.
  bool cooperates = false;
};

// Those that can be written, as one block.
struct ProgramVariables {
  uint64_t size = 0;
  std::vector<std::byte> start;  // its first bytes before any launch; the rest are zeros
};

struct Program {
  std::vector<uint32_t> code;  // for `read`; it depends on no file
  std::vector<Kernel> kernels;
  std::string strings;  // the literals that printf may be given
  std::string warnings;
  ProgramVariables variables;

  // An empty name stands for the only kernel. The error lists the kernels.
  Result<const Kernel*> kernelNamed(std::string_view name) const;
};

struct BuildOptions {
  std::string version = "3.0";       // or "1.2" or "2.0"
  std::vector<std::string> defines;  // NAME or NAME=VALUE
  std::vector<std::string> includeFolders;
  std::string clang;  // empty for clang-22, from PATH or from where LLVM was at build time
};

// `path` names the text in messages, and its folder is searched for quoted includes; it need not exist. An
// error holds clang's diagnostics.
Result<Program> build(std::string_view text, const std::string& path, const BuildOptions& options = {});

// "global const float4* origins"
std::string declarationOf(const Parameter& parameter);

}  // namespace rl::opencl

// Reads DXIL containers, and their shaders into shader IR. docs/dxil.md lists what is supported.
#pragma once

#include "frontend/dxil/root_map.h"
#include "frontend/dxil/runtime_data.h"
#include "ir/interface.h"

namespace llvm {
class Module;
}

namespace rl::dxil {

struct Export {
  std::string name;
  std::string symbol;          // mangled, in a library
  std::optional<Stage> stage;  // empty for a kind of shader that cannot run here
  uint32_t payloadSize = 0;
  uint32_t attributeSize = 0;

  std::string mangledName() const;  // the symbol, without the byte 1 that DXC puts before it
  bool isNamed(std::string_view given) const;
};

// What a register holds, or an array of them. A heap has no register.
struct ShaderResource {
  std::string name;  // may be empty
  Register first;
  uint32_t count = 1;  // 0 for an array of no stated size
  raylathe::Parameter::Kind kind = raylathe::Parameter::Kind::StorageBuffer;
  bool hasCounter = false;
  raylathe::DataType contents;  // of a buffer
  raylathe::ImageForm imageForm = raylathe::ImageForm::Unknown;
  raylathe::Format usualFormat = raylathe::Format::Unknown;
};

struct Container {
  std::vector<uint32_t> bitcode;
  std::vector<uint32_t> debugBitcode;     // may be empty
  std::vector<Export> entries;            // in the order of their functions
  std::vector<ShaderResource> resources;  // of all its shaders
  RuntimeData runtimeData;
  std::optional<raylathe::GlobalRootSignature> rootSignature;
};

Result<Container> readContainer(std::string_view bytes);

struct ShaderNeeds {
  std::span<const uint32_t> bitcode;  // the container's, with source lines if those can be read
  ShaderInterface interface;          // lists no resources
  std::vector<ShaderResource> resources;
  bool indexesResourceHeap = false;
  bool indexesSamplerHeap = false;
};

// Translates the shader, and so checks it.
Result<ShaderNeeds> examine(const Container& container, const Export& entry);

// The registers that a shader finds among its root arguments. Each other one has a descriptor of its own.
struct RootArguments {
  std::vector<RootEntry> globalConstants;  // they are its push constants
  std::vector<RootEntry> local;            // they are in its shader record
};

// Adds one shader to a module from ir::createModule. The result lists no resources.
Result<ShaderInterface> read(std::span<const uint32_t> bitcode, std::string_view symbol,
                             const RootArguments& arguments, llvm::Module& into);

// The operands by which rl.descriptor names a resource.
struct Binding {
  uint32_t set, binding;
};

Binding bindingOf(const Register& first);
Binding counterBindingOf(const Register& first);
// Their elements are abi::HeapElement and abi::SamplerDescriptor.
extern const Binding kResourceHeapBinding, kSamplerHeapBinding;

}  // namespace rl::dxil

// How the translation of a module asks where its resources are. A root signature answers.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <functional>
#include <string>

#include "raylathe/data_type.h"
#include "support/result.h"

namespace rl::dxil {

// The values of these three are DXIL's.
enum class ResourceClass : uint32_t { ShaderResource, UnorderedAccess, ConstantBuffer, Sampler };
enum class Shape : uint32_t {
  Invalid,
  Texture1D,
  Texture2D,
  Texture2DMultisampled,
  Texture3D,
  TextureCube,
  Texture1DArray,
  Texture2DArray,
  Texture2DMultisampledArray,
  TextureCubeArray,
  TypedBuffer,
  RawBuffer,
  StructuredBuffer,
  ConstantBuffer,
  Sampler,
  TextureBuffer,
  AccelerationStructure,
};

enum class Component : uint32_t {
  Invalid,
  Bool,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  F16,
  F32,
  F64,
  SnormF16,
  UnormF16,
  SnormF32,
  UnormF32
};

// A resource, or an array of them, as a shader sees it.
struct Declaration {
  std::string name;  // may be empty
  ResourceClass resourceClass = ResourceClass::ShaderResource;
  Shape shape = Shape::Invalid;
  bool isInHeap = false;  // it is indexed directly, and has no name, space, register or count
  uint32_t space = 0;
  uint32_t firstRegister = 0;
  uint32_t count = 1;   // 0 for an array of no stated size
  uint32_t stride = 0;  // of a structured buffer; the size of a constant buffer
  bool hasCounter = false;
  bool isCoherent = false;
  Component component = Component::Invalid;  // of a texture or a typed buffer
  uint32_t componentCount = 0;               // 0 if the module does not tell
  raylathe::DataType contents;               // of a buffer, as far as the module tells
};

// Exactly one of `descriptor`, `address` and `readWord` is set.
struct Location {
  // Points to the descriptor of the shape: an abi::BufferDescriptor for raw, structured, constant and texture
  // buffers, a StructureDescriptor, a SamplerDescriptor, or else an ImageDescriptor. Never null.
  llvm::Value* descriptor = nullptr;
  // Points to the abi::BufferDescriptor of the counter, if the declaration has one and `descriptor` is set.
  llvm::Value* counter = nullptr;
  // A root descriptor: the i64 address of a raw, structured or constant buffer, or of a structure.
  llvm::Value* address = nullptr;
  // Root constants: the i32 at an i32 index of words, or zero past the last.
  std::function<llvm::Value*(llvm::IRBuilderBase&, llvm::Value* index)> readWord;
};

class Binder {
 public:
  virtual ~Binder() = default;

  // `index` is an i32 that counts from the start of the array, or of the heap, and may lie outside it.
  // It is called for each use of the resource.
  virtual Result<Location> locate(llvm::IRBuilderBase& builder, const Declaration& resource,
                                  llvm::Value* index) = 0;
};

}  // namespace rl::dxil

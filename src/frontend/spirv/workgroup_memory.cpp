#include "frontend/spirv/workgroup_memory.h"

#include "frontend/spirv/pointers.h"
#include "frontend/spirv/variables.h"
#include "support/align.h"

namespace rl::spirv {
namespace {

void growTo(Translator& t, uint64_t size) {
  t.requireStage({Stage::Compute});
  requireWorkgroupMemory(size);
  t.workgroup.size = std::max(t.workgroup.size, size);
}

void zero(Translator& t) {
  llvm::BasicBlock* zeroing = t.newBlock("zeroing");
  llvm::BasicBlock* zeroed = t.newBlock("zeroed");
  t.b.CreateCondBr(t.b.CreateIsNull(t.builtin(ir::Builtin::LocalIndex)), zeroing, zeroed);
  t.b.SetInsertPoint(zeroing);
  t.b.CreateMemSet(t.op(ir::Op::WorkgroupMemory), t.b.getInt8(0), t.workgroup.size, llvm::Align(4));
  t.b.CreateBr(zeroed);
  t.b.SetInsertPoint(zeroed);
  t.op(ir::Op::Barrier);
}

}  // namespace

Pointer workgroupVariable(Translator& t, const Type& type) {
  t.workgroup.isZeroed |= t.size() > kInitializerWord;  // Vulkan allows no initialiser but a null one
  if (t.workgroup.hasBlocks) {
    growTo(t, type.extent({.isExplicit = true}));
    return {.pointee = &type, .space = Space::Workgroup, .layout = {.isExplicit = true}};
  }
  uint64_t offset = alignUp(t.workgroup.size, type.alignment);
  growTo(t, offset + type.size);
  return {.pointee = &type, .base = t.op(ir::Op::WorkgroupMemory), .offset = offset};
}

bool isInWorkgroupMemory(const Pointer& pointer) {
  return pointer.space == Space::Workgroup ||
         (pointer.space == Space::Local && ir::opOf(*pointer.base) == ir::Op::WorkgroupMemory);
}

Scalar checkedWorkgroupAddress(Translator& t, const Pointer& pointer, uint64_t size) {
  growTo(t, size);
  if (!t.workgroup.finalSize)
    t.inPrologue([&] { t.workgroup.finalSize = t.b.Insert(new llvm::FreezeInst(t.i32(0))); });
  Scalar offset = offsetOf(t, pointer);
  Scalar fits = t.b.CreateICmpULE(offset, t.b.CreateSub(t.workgroup.finalSize, t.i32(size)));
  offset = t.b.CreateSelect(fits, offset, t.i32(0));
  return t.b.CreatePtrAdd(t.op(ir::Op::WorkgroupMemory), offset);
}

void finishWorkgroupMemory(Translator& t) {
  t.workgroup.size = alignUp(t.workgroup.size, 4);
  if (t.workgroup.finalSize) ir::replace(t.workgroup.finalSize, t.i32(t.workgroup.size));
  if (t.workgroup.isZeroed) zero(t);
}

}  // namespace rl::spirv

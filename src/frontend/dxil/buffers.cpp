// Constant, raw and structured buffers, and the operations that take any resource.
#include <llvm/IR/MDBuilder.h>

#include <bit>

#include "frontend/common/memory.h"
#include "frontend/common/reals.h"
#include "frontend/dxil/handles.h"
#include "frontend/dxil/textures.h"

namespace rl::dxil {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

constexpr uint32_t kRowSize = 16;  // of constant and texture buffers
constexpr uint32_t kWordSize = 4;
constexpr unsigned kAllComponents = 0xf;

uint32_t sizeOf(const llvm::Type* type) { return type->getScalarSizeInBits() / 8; }

// 0 for a raw buffer.
uint32_t strideOf(const Declaration& buffer) {
  require(buffer.shape != Shape::StructuredBuffer || buffer.stride, "a structured buffer has no stride");
  return buffer.shape == Shape::RawBuffer          ? 0
         : buffer.shape == Shape::StructuredBuffer ? buffer.stride
                                                   : kRowSize;
}

bool isBuffer(const Declaration& resource) {
  return llvm::is_contained({Shape::RawBuffer, Shape::StructuredBuffer, Shape::TextureBuffer},
                            resource.shape);
}

// An index that is far too large must not wrap round into the buffer.
Scalar offsetOf(Call& c, Scalar index, Scalar withinElement) {
  uint32_t stride = strideOf(resourceAt(c, 0));
  if (!stride) return index;
  return c.b.CreateAdd(c.b.CreateMul(clampIndex(c.b, index, UINT32_MAX / stride), c.t.i32(stride)),
                       withinElement);
}

Scalar addressIn(Call& c, const Location& buffer, Scalar offset, uint32_t size, bool isForWriting) {
  if (buffer.descriptor)
    return ir::createOp(c.b, ir::Op::BufferAddress,
                        {buffer.descriptor, offset, c.t.i32(size), c.b.getInt1(isForWriting)});
  require(buffer.address, "root constants can only be a constant buffer");
  Scalar start = c.b.CreateIntToPtr(buffer.address, c.b.getPtrTy());
  return c.b.CreatePtrAdd(start, c.b.CreateZExt(offset, c.b.getInt64Ty()));
}

// Some of the components that follow one another in the buffer of a call's first operand.
class Components {
 public:
  // With `takesWords`, a 16-bit component has 32 bits in the buffer.
  Components(Call& c, Location buffer, Scalar offset, unsigned mask, bool takesWords)
      : c_(c), resource_(resourceAt(c, 0)), buffer_(std::move(buffer)), mask_(mask), type_(c.type) {
    if (takesWords && sizeOf(type_) < kWordSize)
      type_ = type_->isHalfTy() ? c.b.getFloatTy() : c.b.getInt32Ty();
    alignment_ = llvm::Align(std::min(sizeOf(type_), kWordSize));
    offset_ = c.b.CreateAnd(offset, c.t.i32(-alignment_.value()));
  }

  Leaves load(unsigned count) const {
    Leaves leaves = move([&](unsigned mask) { return read(mask); });
    leaves.resize(count, llvm::Constant::getNullValue(type_));
    return mapLeaves([&](Scalar x) { return resize(x, c_.type); }, leaves);
  }

  void store(const Leaves& leaves) const {
    Leaves stored = mapLeaves([&](Scalar x) { return resize(x, type_); }, leaves);
    move([&](unsigned mask) {
      forEach(mask, true, [&](unsigned index, Scalar address) {
        c_.b.CreateAlignedStore(stored[index], address, alignment_, resource_.isCoherent);
      });
      return Leaves{};
    });
  }

 private:
  Scalar resize(Scalar x, llvm::Type* type) const {
    return type->isIntegerTy() ? c_.b.CreateZExtOrTrunc(x, type) : c_.b.CreateFPCast(x, type);
  }

  Scalar offsetOf(unsigned index) const { return c_.b.CreateAdd(offset_, c_.t.i32(index * sizeOf(type_))); }

  // The addresses share one bounds check.
  void forEach(unsigned mask, bool isForWriting, auto action) const {
    unsigned first = std::countr_zero(mask), end = std::bit_width(mask);
    Scalar start = addressIn(c_, buffer_, offsetOf(first), (end - first) * sizeOf(type_), isForWriting);
    for (unsigned index = first; index < end; ++index)
      if (mask >> index & 1) action(index, ir::createOffset(c_.b, start, (index - first) * sizeOf(type_)));
  }

  // As many leaves as there are components up to the last of `mask`; the others are zero.
  Leaves read(unsigned mask) const {
    Builder& b = c_.b;
    Leaves leaves(std::bit_width(mask), llvm::Constant::getNullValue(type_));
    if (buffer_.readWord) {
      auto wordAt = [&](Scalar byte) { return buffer_.readWord(b, b.CreateLShr(byte, 2)); };
      for (auto [index, leaf] : llvm::enumerate(leaves))
        if (mask >> index & 1) leaf = loadFromWords(b, type_, offsetOf(index), wordAt);
      return leaves;
    }
    bool isInvariant = resource_.resourceClass != ResourceClass::UnorderedAccess;
    forEach(mask, false, [&](unsigned index, Scalar address) {
      leaves[index] = isInvariant ? ir::createInvariantLoad(b, type_, address, alignment_)
                                  : b.CreateAlignedLoad(type_, address, alignment_, resource_.isCoherent);
    });
    return leaves;
  }

  // It may also hold for an access that lies past a buffer that is shorter than itself.
  Scalar straddlesEnd() const {
    Builder& b = c_.b;
    Scalar reach = c_.t.i32(std::bit_width(mask_) * sizeOf(type_) - 1);
    Scalar end = b.CreateBinaryIntrinsic(llvm::Intrinsic::umax, sizeOfBuffer(b, buffer_.descriptor), reach);
    return b.CreateICmpULT(b.CreateSub(offset_, b.CreateSub(end, reach)), reach);
  }

  using Mover = std::function<Leaves(unsigned mask)>;

  Leaves moveEach(const Mover& moveTogether) const {
    Leaves leaves;
    for (unsigned index : llvm::seq<unsigned>(std::bit_width(mask_)))
      if (Leaves one = mask_ >> index & 1 ? moveTogether(1 << index) : Leaves{}; !one.empty())
        leaves = join(leaves, llvm::ArrayRef(one).drop_front(leaves.size()));
    return leaves;
  }

  // Each component of a raw buffer is in or out of bounds by itself. That matters only at the buffer's end,
  // where an access that has failed as a whole is made again in parts.
  Leaves move(const Mover& moveTogether) const {
    if (!mask_) return {};
    if (resource_.shape != Shape::RawBuffer || !buffer_.descriptor || std::has_single_bit(mask_))
      return moveTogether(mask_);
    if (c_.t.wantsChecks()) return moveEach(moveTogether);
    Builder& b = c_.b;
    Leaves whole = moveTogether(mask_);
    llvm::BasicBlock *before = b.GetInsertBlock(), *apart = c_.t.newBlock("straddles"),
                     *after = c_.t.newBlock();
    b.CreateCondBr(straddlesEnd(), apart, after,
                   llvm::MDBuilder(b.getContext()).createUnlikelyBranchWeights());
    b.SetInsertPoint(apart);
    // LLVM would turn a phi of two loads into one load, apart from its neighbours.
    Leaves parts = mapLeaves([&](Scalar part) { return b.CreateFreeze(part); }, moveEach(moveTogether));
    b.CreateBr(after);
    b.SetInsertPoint(after);
    auto either = [&](Scalar usual, Scalar part) {
      llvm::PHINode* phi = b.CreatePHI(type_, 2);
      phi->addIncoming(usual, before);
      phi->addIncoming(part, apart);
      return phi;
    };
    return mapLeaves(either, whole, parts);
  }

  Call& c_;
  const Declaration& resource_;
  Location buffer_;
  unsigned mask_;
  llvm::Type* type_;
  llvm::Align alignment_;
  Scalar offset_;
};

// Those of the first `count` parts of a result that the module takes.
unsigned usedComponents(const Call& c, unsigned count) {
  unsigned mask = 0;
  for (const llvm::User* user : c.source.users()) {
    const auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(user);
    mask |= part ? 1u << std::min(part->getIndices()[0], count) : ~0u;
  }
  return mask & ((1u << count) - 1);
}

Location constantsOf(Call& c) { return locate(c, 0, resourceAt(c, 0).shape == Shape::ConstantBuffer); }

Meaning loadConstant(Call& c) {
  return Components(c, constantsOf(c), c[1], 1, !c.t.metadata.hasNative16Bits).load(1);
}

Meaning loadRow(Call& c) {
  unsigned count = leafTypesOf(c.source.getType()).size();
  bool takesWords = count == kRowSize / kWordSize && sizeOf(c.type) < kWordSize;
  require(takesWords || count * sizeOf(c.type) == kRowSize, "the result is not a row");
  Location buffer = constantsOf(c);
  return Components(c, buffer, offsetOf(c, c[1], c.t.i32(0)), usedComponents(c, count), takesWords)
      .load(count);
}

Components componentsOf(Call& c, unsigned mask, bool isForWriting) {
  Location buffer = locate(c, 0, isBuffer(resourceAt(c, 0)), isForWriting);
  return {c, buffer, offsetOf(c, c[1], c[2]), mask, !c.t.metadata.hasNative16Bits};
}

Meaning load(Call& c, unsigned mask) {
  if (resourceAt(c, 0).shape == Shape::TypedBuffer) return loadTypedElement(c, c[1]);
  return withStatus(c, componentsOf(c, mask & usedComponents(c, 4), false).load(4));
}

Meaning store(Call& c) {
  if (resourceAt(c, 0).shape == Shape::TypedBuffer)
    storeTypedElement(c, c[1], c.slice(3, 4));
  else
    componentsOf(c, c.constant(7, kAllComponents + 1), true).store(c.slice(3, 4));
  return {};
}

Meaning dimensions(Call& c) {
  const Declaration& resource = resourceAt(c, 0);
  if (hasTexels(resource)) return dimensionsOfTexture(c, c[1]);
  Scalar descriptor = locate(c, 0, isBuffer(resource)).descriptor;
  require(descriptor, "a root descriptor has no size");
  Scalar length = c.b.CreateUDiv(sizeOfBuffer(c.b, descriptor), c.t.i32(std::max(strideOf(resource), 1u)));
  return Leaves{length, c.t.i32(0), c.t.i32(0), c.t.i32(0)};
}

// --- Atomics.

// A buffer may start at any multiple of a word.
Scalar alignAtomic(Call& c, const Location& buffer, Scalar offset) {
  if (!buffer.descriptor || sizeOf(c.type) <= kWordSize)
    return c.b.CreateAnd(offset, c.t.i32(-sizeOf(c.type)));
  Scalar start = c.b.CreateTrunc(addressOfBuffer(c.b, buffer.descriptor), c.b.getInt32Ty());
  return c.b.CreateSub(offset, c.b.CreateAnd(c.b.CreateAdd(start, offset), sizeOf(c.type) - 1));
}

Scalar atomicAddress(Call& c, unsigned coordinate) {
  if (hasTexels(resourceAt(c, 0))) return addressOfTexel(c, c.slice(coordinate, 3));
  Location buffer = locate(c, 0, isBuffer(resourceAt(c, 0)), true);
  Scalar offset = alignAtomic(c, buffer, offsetOf(c, c[coordinate], c[coordinate + 1]));
  return addressIn(c, buffer, offset, sizeOf(c.type), true);
}

Scalar modify(Builder& b, AtomicRMWInst::BinOp operation, Scalar address, Scalar operand) {
  return b.CreateAtomicRMW(operation, address, operand, llvm::Align(sizeOf(operand->getType())),
                           AtomicOrdering::Monotonic);
}

Meaning atomicOperation(Call& c) {
  using enum AtomicRMWInst::BinOp;
  constexpr AtomicRMWInst::BinOp kAtomics[] = {Add, And, Or, Xor, Min, Max, UMin, UMax, Xchg};
  return modify(c.b, kAtomics[c.constant(1, std::size(kAtomics))], atomicAddress(c, 2), c[5]);
}

Meaning compareExchange(Call& c) {
  Scalar outcome = c.b.CreateAtomicCmpXchg(atomicAddress(c, 1), c[4], c[5], llvm::Align(sizeOf(c.type)),
                                           AtomicOrdering::Monotonic, AtomicOrdering::Monotonic);
  return c.b.CreateExtractValue(outcome, 0);
}

// Gives the count before it rises, or after it falls.
Meaning updateCounter(Call& c) {
  Scalar counter = locate(c, 0, resourceAt(c, 0).hasCounter, true).counter;
  require(counter, "a root descriptor has no counter");
  bool rises = int8_t(c.constant(1)) > 0;
  Scalar step = c.t.i32(rises ? 1 : -1);
  Scalar before = modify(c.b, AtomicRMWInst::Add,
                         addressIn(c, {.descriptor = counter}, c.t.i32(0), kWordSize, true), step);
  return rises ? before : c.b.CreateAdd(before, step);
}

// clang-format off
constexpr Operation kOperations[] = {
    {58, "CBufferLoad", "Hii", "hfdwil", loadConstant},
    {59, "CBufferLoadLegacy", "Hi", "hfdwil", loadRow},
    {68, "BufferLoad", "Hii", "hfwi", [](Call& c) { return load(c, kAllComponents); }},
    {69, "BufferStore", "Hiittttc", "hfwi", store},
    {70, "BufferUpdateCounter", "Hc", "", updateCounter},
    {72, "GetDimensions", "Hi", "", dimensions},
    {78, "AtomicBinOp", "Hiiiit", "il", atomicOperation},
    {79, "AtomicCompareExchange", "Hiiitt", "il", compareExchange},
    {139, "RawBufferLoad", "Hiici", "hfdwil", [](Call& c) { return load(c, c.constant(3)); }},
    {140, "RawBufferStore", "Hiittttci", "hfdwil", store},
};
// clang-format on

}  // namespace

std::span<const Operation> bufferOperations() { return kOperations; }

}  // namespace rl::dxil

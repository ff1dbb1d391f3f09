#include "frontend/spirv/stage_variables.h"

#include "abi/graphics.h"
#include "frontend/spirv/instructions.h"
#include "frontend/spirv/memory.h"
#include "frontend/spirv/variables.h"

namespace rl::spirv {
namespace {

using ir::Interpolation;
using spv::BuiltIn;
using spv::Decoration;
using Slot = StageVariables::Slot;

bool isVertex(const Translator& t) { return t.interface.stage == Stage::Vertex; }

struct Rows {
  uint32_t first, most;
};

// For an output, or an input that is a distance.
Rows rowsOf(const Translator& t, BuiltIn builtin, bool isOutput) {
  if (isVertex(t) == isOutput) {
    if (builtin == BuiltIn::ClipDistance) return {abi::kClipOutput, abi::kMaxDistances};
    if (builtin == BuiltIn::CullDistance) return {abi::kCullOutput, abi::kMaxDistances};
  }
  if (isOutput && isVertex(t)) {
    if (builtin == BuiltIn::Position) return {abi::kPositionOutput, 4};
    if (builtin == BuiltIn::PointSize) return {abi::kPointSizeOutput, 1};
    if (builtin == BuiltIn::Layer) return {abi::kLayerOutput, 1};
    if (builtin == BuiltIn::ViewportIndex) return {abi::kViewportOutput, 1};
  } else if (isOutput) {
    if (builtin == BuiltIn::FragDepth) return {abi::kDepthOutput, 1};
    if (builtin == BuiltIn::SampleMask) return {abi::kSampleMaskOutput, 1};
  }
  refuse("built-in ", nameOf(builtin), " as an ", isOutput ? "output" : "input", " of this stage");
}

// Finds the row of each scalar of the current OpVariable, after Vulkan's "Location Assignment".
class SlotFinder {
 public:
  SlotFinder(Translator& t, bool isOutput) : t_(t), isOutput_(isOutput) {}

  std::vector<Slot> run(const Type& type) {
    visitDecorated(type, 0, {}, t_.word(2), Binary::kWhole);
    return std::move(slots_);
  }

 private:
  // What parts inherit.
  struct Traits {
    uint32_t component = 0;
    bool isFlat = false, isLinear = false, isCentroid = false, isPerSample = false;
  };

  void visitDecorated(const Type& type, uint64_t offset, Traits traits, Id id, uint32_t member) {
    auto decoration = [&](Decoration which) { return t_.binary.decoration(id, which, member); };
    t_.stage.hasInvariant |= isOutput_ && decoration(Decoration::Invariant);
    if (auto builtin = decoration(Decoration::BuiltIn)) return addBuiltin(type, offset, BuiltIn(*builtin));
    if (auto location = decoration(Decoration::Location)) location_ = *location;
    traits.component = decoration(Decoration::Component).value_or(0);
    traits.isFlat |= decoration(Decoration::Flat).has_value();
    traits.isLinear |= decoration(Decoration::NoPerspective).has_value();
    traits.isCentroid |= decoration(Decoration::Centroid).has_value();
    traits.isPerSample |= decoration(Decoration::Sample).has_value();
    visit(type, offset, traits);
  }

  void visit(const Type& type, uint64_t offset, const Traits& traits) {
    t_.spend(1);
    if (type.kind == Kind::Struct) {
      for (uint32_t member = 0; member < type.count; ++member)
        visitDecorated(*type.part(member).type, offset + type.part(member).offset, traits, type.id, member);
    } else if (type.kind == Kind::Array || type.kind == Kind::Matrix) {
      require(type.count > 0, "an array between stages must have a size");
      for (uint32_t index = 0; index < type.count; ++index)
        visit(*type.element, offset + type.part(index).offset, traits);
    } else {
      addVector(type, offset, traits);
    }
  }

  void addVector(const Type& type, uint64_t offset, const Traits& traits) {
    const Type& scalar = type.kind == Kind::Vector ? *type.element : type;
    require(scalar.kind == Kind::Int || scalar.kind == Kind::Float, "only numbers can pass between stages");
    require(location_.has_value(), "an input or output must have a Location or be a built-in");
    const uint32_t width = scalar.size > 4 ? 2 : 1;
    const uint64_t locations = llvm::divideCeil(traits.component + width * type.scalarCount, 4);
    const uint32_t first = firstRow(locations) + traits.component;
    for (uint32_t index = 0; index < type.scalarCount; ++index)
      slots_.push_back(
          {&scalar, offset + index * scalar.size, first + index * width, modeOf(scalar, traits)});
    *location_ += locations;
    if (traits.isPerSample && !isOutput_ && !isVertex(t_)) t_.stage.flags.insert(ir::kRunsPerSample);
  }

  uint32_t firstRow(uint64_t locations) const {
    bool isColor = isOutput_ && !isVertex(t_);
    bool isSecond = isColor && t_.binary.decoration(t_.word(2), Decoration::Index).value_or(0) != 0;
    uint32_t limit = isSecond ? 1 : isColor ? abi::kColorAttachments : abi::kLocations;
    require(*location_ + locations <= limit, "location ", *location_ + locations - 1,
            " is past the limit of ", limit, " locations");
    return isSecond ? abi::kSecondColorOutput : 4 * *location_;
  }

  Interpolation modeOf(const Type& scalar, const Traits& traits) const {
    if (isVertex(t_)) return Interpolation::PerVertex;
    if (traits.isFlat || scalar.kind != Kind::Float || scalar.size > 4) return Interpolation::Constant;
    auto usual = uint32_t(traits.isLinear ? Interpolation::Linear : Interpolation::Perspective);
    return Interpolation(usual + (traits.isPerSample ? 2 : traits.isCentroid ? 1 : 0));
  }

  void addBuiltin(const Type& type, uint64_t offset, BuiltIn builtin) {
    auto [first, most] = rowsOf(t_, builtin, isOutput_);
    const Type& scalar = type.isComposite() && type.element ? *type.element : type;
    bool isNumber = scalar.kind == Kind::Float || (scalar.kind == Kind::Int && isOutput_);
    require(isNumber && scalar.size == 4, "built-in ", nameOf(builtin), " has the wrong type");
    // Further words of a sample mask are for samples that no image has.
    require(type.scalarCount <= most || builtin == BuiltIn::SampleMask, "built-in ", nameOf(builtin),
            " has more than ", most, " components");
    for (uint32_t index = 0; index < std::min<uint64_t>(type.scalarCount, most); ++index)
      slots_.push_back({&scalar, offset + index * scalar.size, first + index, Interpolation::Perspective});
  }

  Translator& t_;
  bool isOutput_;
  std::optional<uint64_t> location_;  // the next
  std::vector<Slot> slots_;
};

Pointer placeOf(const Slot& slot, Scalar base) {
  return {.pointee = slot.type, .base = base, .offset = slot.offset};
}

Scalar readInput(Translator& t, const Slot& slot, const std::optional<Leaves>& offset) {
  llvm::Type* type = slot.type->leaves[0];
  auto word = [&](uint32_t row, llvm::Type* as) {
    Leaves place{t.i32(row / 4), t.i32(row % 4), t.i32(slot.interpolation)};
    if (offset && slot.interpolation != Interpolation::Constant)
      return t.op(ir::Op::InputAt, join(place, *offset));
    return t.op(ir::Op::Input, place, as);
  };
  llvm::Type* i32 = t.b.getInt32Ty();
  if (slot.type->size > 4) return reinterpret(t, {word(slot.row, i32), word(slot.row + 1, i32)}, type)[0];
  if (type->isIntegerTy()) return t.b.CreateTrunc(word(slot.row, i32), type);
  return t.b.CreateFPTrunc(word(slot.row, t.b.getFloatTy()), type);
}

void fill(Translator& t, Scalar base, llvm::ArrayRef<Slot> slots, const std::optional<Leaves>& offset) {
  for (const Slot& slot : slots) store(t, placeOf(slot, base), {slot.type, {readInput(t, slot, offset)}});
}

Leaves wordsOf(Translator& t, const Type& type, Scalar value) {
  if (type.size > 4) return reinterpret(t, {value}, t.b.getInt32Ty());
  if (type.kind == Kind::Int) return {t.b.CreateIntCast(value, t.b.getInt32Ty(), type.isSigned)};
  return {t.b.CreateFPExt(value, t.b.getFloatTy())};
}

// What a path that writes nothing gives; Vulkan leaves it open.
Scalar defaultOf(Translator& t, const Slot& slot) {
  if (isVertex(t)) return slot.row == abi::kPointSizeOutput ? t.i32(std::bit_cast<uint32_t>(1.0f)) : nullptr;
  return slot.row == abi::kSampleMaskOutput ? t.i32(UINT32_MAX) : nullptr;
}

}  // namespace

bool isStageInput(const Translator& t, const Type& type) {
  std::optional<uint32_t> builtin = t.binary.decoration(t.word(2), Decoration::BuiltIn);
  if (!builtin && type.kind == Kind::Struct) builtin = t.binary.decoration(type.id, Decoration::BuiltIn, 0);
  return isGraphics(t.interface.stage) && (!builtin || BuiltIn(*builtin) == BuiltIn::ClipDistance ||
                                           BuiltIn(*builtin) == BuiltIn::CullDistance);
}

void fillInput(Translator& t, const Pointer& variable) {
  const auto& input = t.stage.inputs.emplace_back(variable, SlotFinder(t, false).run(*variable.pointee));
  fill(t, variable.base, input.slots, std::nullopt);
}

void noteOutput(Translator& t, const Pointer& variable) {
  t.requireStage({Stage::Vertex, Stage::Fragment});
  const auto& output = t.stage.outputs.emplace_back(variable, SlotFinder(t, true).run(*variable.pointee));
  storeZero(t, variable);
  for (const Slot& slot : output.slots)
    if (Scalar bits = defaultOf(t, slot))
      store(t, placeOf(slot, variable.base), {slot.type, {t.b.CreateBitCast(bits, slot.type->leaves[0])}});
}

void noteListed(Translator& t, Id variable) {
  auto found = t.variables.find(variable);
  if (found == t.variables.end()) return;
  const Instruction& declaration = *found->second;
  if (spv::StorageClass(declaration.word(3)) == spv::StorageClass::Output &&
      declaration.size() > kInitializerWord)
    t.introduce(variable);
  std::optional<uint32_t> builtin = t.binary.decoration(variable, Decoration::BuiltIn);
  if (builtin == uint32_t(BuiltIn::SampleId) || builtin == uint32_t(BuiltIn::SamplePosition))
    t.stage.flags.insert(ir::kRunsPerSample);
}

void writeOutputs(Translator& t) {
  // All are loaded first, so that a batch can store them together.
  llvm::SmallVector<std::pair<uint32_t, Scalar>> words;
  for (const auto& [variable, slots] : t.stage.outputs)
    for (const Slot& slot : slots)
      for (auto [index, word] :
           llvm::enumerate(wordsOf(t, *slot.type, load(t, placeOf(slot, variable.base)).leaves[0])))
        words.emplace_back(slot.row + index, word);
  for (auto [row, word] : words) t.op(ir::Op::Output, {t.i32(row), word});
}

Value interpolateAt(Translator& t, Pointer part, const std::optional<Leaves>& offset) {
  auto input =
      llvm::find_if(t.stage.inputs, [&](const auto& each) { return each.variable.base == part.base; });
  if (input == t.stage.inputs.end()) {
    require(part.builtinType, "the operand does not point to an input");
    return load(t, part);
  }
  std::vector<Slot> slots = input->slots;
  for (Slot& slot : slots)
    if (slot.interpolation != Interpolation::Constant)
      slot.interpolation = slot.interpolation < Interpolation::Linear ? Interpolation::PerspectiveCentroid
                                                                      : Interpolation::LinearCentroid;
  part.base = allocate(t, *input->variable.pointee).base;
  fill(t, part.base, slots, offset);
  return load(t, part);
}

}  // namespace rl::spirv

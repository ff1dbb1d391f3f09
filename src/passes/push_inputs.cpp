#include "passes/push_inputs.h"

#include "ir/pushed.h"
#include "ir/shader.h"
#include "ir/views.h"

using namespace llvm;

namespace rl::passes {
namespace {

using ir::Interpolation;

constexpr uint32_t kComponents = 4;
constexpr uint32_t kVertexAttributes = 24, kLastVectorAttribute = 24;
constexpr uint32_t kHullAttributes = 96, kGeometryWords = 96;

std::optional<uint32_t> constantOf(const Value* value) {
  const auto* constant = dyn_cast<ConstantInt>(value);
  return constant && isUInt<16>(constant->getZExtValue()) ? std::optional<uint32_t>(constant->getZExtValue())
                                                          : std::nullopt;
}

// Empty unless the input is made of floats, words or halves that lie within one attribute.
std::optional<uint32_t> firstComponentOf(const Instruction& input, const Value* operand) {
  Type* element = input.getType()->getScalarType();
  auto* vector = dyn_cast<FixedVectorType>(input.getType());
  std::optional<uint32_t> component = constantOf(operand);
  bool isTyped = element->isFloatTy() || element->isIntegerTy(32) || element->isHalfTy();
  return isTyped && component && *component + (vector ? vector->getNumElements() : 1) <= kComponents
             ? component
             : std::nullopt;
}

uint32_t attributesPerVertex(const Function& shader, StringRef stage) {
  uint64_t vertices = std::max(ir::numberOf(shader, ir::kInputVertices), 1u);
  uint64_t declared = ir::numberOf(shader, ir::kInputAttributes);
  if (stage == "vertex") return kVertexAttributes;
  if (stage == "geometry") return vertices * declared <= kGeometryWords / kComponents ? declared : 0;
  if (stage != "hull") return 0;
  uint64_t points = vertices * (shader.hasFnAttribute(ir::kEightPatches) ? 8 : 1);
  return std::min(alignDown(kHullAttributes / points, 2), alignTo(declared, 2));
}

uint32_t headerAttributes(const Function& shader, StringRef stage) {
  if (stage != "hull" || !shader.hasFnAttribute(ir::kHasVertexHeader)) return 0;
  return shader.hasFnAttribute(ir::kHasClipInputs) ? 4 : 2;
}

bool indexesConstantBuffer(Instruction& input) {
  SmallSetVector<User*, 16> derived(input.user_begin(), input.user_end());
  for (size_t next = 0; next < derived.size(); ++next) {
    User* user = derived[next];
    if (auto* load = dyn_cast<LoadInst>(user); load && load->hasMetadata(LLVMContext::MD_invariant_load))
      return true;
    if (isa<BinaryOperator, CastInst, GetElementPtrInst, ir::BufferAddressOp>(user))
      derived.insert_range(user->users());
  }
  return false;
}

}  // namespace

InputPusher::InputPusher(Function& shader, PushedParameters& parameters, PushInfo& info)
    : shader_(shader), parameters_(parameters), info_(info), stage_(ir::stageNameOf(shader)) {
  if (stage_ == "domain")
    for (uint32_t axis = 0; axis < 3; ++axis)
      coordinates_.push_back(
          parameters.add(Type::getFloatTy(shader.getContext()), ir::kFromCoordinate, axis, false));
  if (stage_ != "vertex" || !shader.hasFnAttribute(ir::kInstanceIdInput)) return;
  uint32_t instanceId = ir::numberOf(shader, ir::kInstanceIdInput);
  auto findIn = [&](const auto& inputs) {
    for (auto* input : inputs)
      if (indexOf(*input) == instanceId && indexesConstantBuffer(*input)) uniformInstanceId_ = instanceId;
  };
  findIn(ir::collect<ir::InputOp>(shader));
  findIn(ir::collect<ir::VertexInputOp>(shader));
}

std::optional<uint32_t> InputPusher::indexOf(const ir::InputOp& input) const {
  std::optional<uint32_t> attribute = constantOf(input.attribute());
  std::optional<uint32_t> component = firstComponentOf(input, input.component());
  if (!attribute || !component || input.interpolation() > Interpolation::PerVertex ||
      (input.getType()->isVectorTy() && *attribute > kLastVectorAttribute) ||
      (stage_ == "vertex" && *attribute >= kVertexAttributes))
    return std::nullopt;
  return *attribute * kComponents + *component;
}

std::optional<uint32_t> InputPusher::indexOf(const ir::VertexInputOp& input) const {
  std::optional<uint32_t> vertex = constantOf(input.vertex()), attribute = constantOf(input.attribute());
  std::optional<uint32_t> component = firstComponentOf(input, input.component());
  uint32_t header = headerAttributes(shader_, stage_), perVertex = attributesPerVertex(shader_, stage_);
  if (!vertex || !attribute || !component ||
      *vertex >= std::max(ir::numberOf(shader_, ir::kInputVertices), 1u) || *attribute < header ||
      *attribute - header >= perVertex)
    return std::nullopt;
  return (*vertex * perVertex + *attribute - header) * kComponents + *component;
}

bool InputPusher::isUniform(uint32_t index) const {
  if (stage_ == "hull") return !shader_.hasFnAttribute(ir::kEightPatches);
  if (stage_ == "geometry") return shader_.hasFnAttribute(ir::kIsInstanced);
  return stage_ == "domain" || index == uniformInstanceId_;
}

unsigned InputPusher::parameterFor(uint32_t index, Interpolation interpolation) {
  auto [input, isNew] = info_.inputs.try_emplace(index);
  if (isNew)
    input->second = {parameters_.add(Type::getFloatTy(shader_.getContext()), ir::kFromInput, index,
                                     interpolation == Interpolation::Constant || isUniform(index)),
                     interpolation};
  return input->second.parameter;
}

void InputPusher::push(Instruction& pull, std::optional<uint32_t> index, Interpolation interpolation) {
  if (!index) return;
  Type* type = pull.getType()->getScalarType();
  parameters_.replace(pull, [&](IRBuilderBase& builder, unsigned element) {
    Value* value = parameters_.at(parameterFor(*index + element, interpolation));
    return type->isHalfTy() ? builder.CreateFPTrunc(value, type) : builder.CreateBitCast(value, type);
  });
}

void InputPusher::push(Instruction& instruction) {
  if (auto* input = dyn_cast<ir::InputOp>(&instruction))
    return push(instruction, indexOf(*input), input->interpolation());
  if (auto* input = dyn_cast<ir::VertexInputOp>(&instruction))
    return push(instruction, indexOf(*input), Interpolation::PerVertex);
  if (auto* read = dyn_cast<ir::TessellationCoordinateOp>(&instruction);
      read && read->axis() < coordinates_.size())
    parameters_.replace(instruction, parameters_.at(coordinates_[read->axis()]));
}

void InputPusher::finish() {
  if (stage_ != "vertex" || !shader_.hasFnAttribute(ir::kUnpackedInputs) || info_.inputs.empty()) return;
  for (uint32_t index : seq(info_.inputs.rbegin()->first)) parameterFor(index, Interpolation::PerVertex);
}

}  // namespace rl::passes

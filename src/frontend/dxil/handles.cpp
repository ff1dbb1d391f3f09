#include "frontend/dxil/handles.h"

namespace rl::dxil {
namespace {

// The first word of an annotation. The second is a stride, or the type and number of a texel's components.
struct Properties {
  uint32_t shape : 8;
  uint32_t alignment : 4;
  uint32_t isWritable : 1;
  uint32_t isRasterizerOrdered : 1;
  uint32_t isCoherent : 1;
  uint32_t hasCounter : 1;  // of a sampler: whether it compares
  uint32_t padding : 16;
};

std::vector<uint32_t> fieldsAt(const Call& c, unsigned operand, size_t count) {
  std::vector<uint32_t> fields;
  for (Scalar leaf : c.operands[operand].leaves)
    if (const auto* field = llvm::dyn_cast<llvm::ConstantInt>(leaf)) fields.push_back(field->getZExtValue());
  require(fields.size() == count, "operand ", operand + 1, " must be ", count, " constants");
  return fields;
}

// `absolute` is the number of a register.
Meaning handleOf(Call& c, uint32_t resourceClass, Scalar absolute, auto isMeant) {
  c.t.spend(c.t.metadata.resources.size() / 16);
  for (const DeclaredResource& resource : c.t.metadata.resources)
    if (uint32_t(resource.declaration.resourceClass) == resourceClass && isMeant(resource))
      return {resource.declaration, c.b.CreateSub(absolute, c.t.i32(resource.declaration.firstRegister))};
  invalid("the module declares no such resource");
}

Meaning handleOfRange(Call& c) {
  return handleOf(c, c.constant(0), c[2],
                  [&](const DeclaredResource& resource) { return resource.id == c.constant(1); });
}

Meaning handleOfBinding(Call& c) {
  enum Field { kFirstRegister, kLastRegister, kSpace, kClass, kFields };
  std::vector<uint32_t> binding = fieldsAt(c, 0, kFields);
  return handleOf(c, binding[kClass], c[1], [&](const DeclaredResource& resource) {
    return resource.declaration.firstRegister == binding[kFirstRegister] &&
           resource.declaration.space == binding[kSpace];
  });
}

// It has no shape until it is annotated.
Meaning handleInHeap(Call& c) {
  bool isSampler = c.constant(1);
  Declaration heap{.resourceClass = isSampler ? ResourceClass::Sampler : ResourceClass::ShaderResource,
                   .isInHeap = true};
  return {c.t.annotated.try_emplace({nullptr, isSampler, 0}, heap).first->second, c[0]};
}

ResourceClass classOf(Shape shape, bool isWritable) {
  if (shape == Shape::Sampler) return ResourceClass::Sampler;
  if (shape == Shape::ConstantBuffer) return ResourceClass::ConstantBuffer;
  return isWritable ? ResourceClass::UnorderedAccess : ResourceClass::ShaderResource;
}

Declaration describeHeapEntry(Properties properties, uint32_t details) {
  Shape shape = shapeNumbered(properties.shape);
  Declaration resource{.resourceClass = classOf(shape, properties.isWritable),
                       .shape = shape,
                       .isInHeap = true,
                       .hasCounter = shape == Shape::StructuredBuffer && properties.isWritable,
                       .isCoherent = bool(properties.isCoherent)};
  if (shape == Shape::StructuredBuffer || shape == Shape::ConstantBuffer) resource.stride = details;
  if (shape <= Shape::TypedBuffer) {
    resource.component = Component(details & 0xff);
    resource.componentCount = details >> 8 & 0xff;
  }
  return resource;
}

// The metadata of a declared resource has said the same already.
Meaning annotate(Call& c) {
  const Declaration& plain = *c.operands[0].resource;
  if (plain.shape != Shape::Invalid) return c.operands[0];
  std::vector<uint32_t> words = fieldsAt(c, 1, 2);
  Declaration resource = describeHeapEntry(std::bit_cast<Properties>(words[0]), words[1]);
  require((resource.shape == Shape::Sampler) == (plain.resourceClass == ResourceClass::Sampler),
          "the resource is of the other heap");
  return {c.t.annotated.try_emplace({&plain, words[0], words[1]}, resource).first->second, c[0]};
}

constexpr Operation kOperations[] = {
    {57, "CreateHandle", "ciib", "", handleOfRange},
    {160, "CreateHandleForLib", "H", "", [](Call& c) { return c.operands[0]; }},
    {216, "AnnotateHandle", "HS", "", annotate},
    {217, "CreateHandleFromBinding", "Sib", "", handleOfBinding},
    {218, "CreateHandleFromHeap", "ibb", "", handleInHeap},
};

}  // namespace

const Declaration& resourceAt(const Call& c, unsigned operand) {
  const Declaration& resource = *c.operands[operand].resource;
  require(resource.shape != Shape::Invalid, "a handle from a heap has no annotation");
  return resource;
}

Location locate(Call& c, unsigned operand, bool fits, bool isForWriting) {
  const Declaration& resource = resourceAt(c, operand);
  require(fits, "operand ", operand + 1, " is the wrong kind of resource");
  require(!isForWriting || resource.resourceClass == ResourceClass::UnorderedAccess,
          "it writes to a read-only resource");
  Result<Location> location = c.t.binder.locate(c.b, resource, c[operand]);
  if (!location) throw Failure{location.error(), true};
  return *std::move(location);
}

std::span<const Operation> handleOperations() { return kOperations; }

}  // namespace rl::dxil

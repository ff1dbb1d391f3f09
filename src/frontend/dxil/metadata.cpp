#include "frontend/dxil/metadata.h"

#include <llvm/IR/Constants.h>

#include "frontend/common/failure.h"

namespace rl::dxil {
namespace {

using namespace frontend;

constexpr uint32_t kFirstLibraryModel = 3;
constexpr uint32_t kLastModel = 8;
constexpr uint64_t kNative16BitsFlag = 1 << 23;

struct Kind {
  std::string_view profile, name;
  std::optional<Stage> stage;
};

// In the order of DXIL's numbers.
constexpr Kind kKinds[] = {{"ps", "pixel"},
                           {"vs", "vertex"},
                           {"gs", "geometry"},
                           {"hs", "hull"},
                           {"ds", "domain"},
                           {"cs", "compute", Stage::Compute},
                           {"lib", "library"},
                           {"", "ray generation", Stage::RayGeneration},
                           {"", "intersection", Stage::Intersection},
                           {"", "any-hit", Stage::AnyHit},
                           {"", "closest-hit", Stage::ClosestHit},
                           {"", "miss", Stage::Miss},
                           {"", "callable", Stage::Callable},
                           {"ms", "mesh"},
                           {"as", "amplification"},
                           {"", "work graph node"}};

enum class EntryTag : uint32_t {
  Flags = 0,
  WorkgroupSize = 4,
  PayloadSize = 6,
  AttributeSize = 7,
  Kind = 8,
  WaveSize = 11,
  WaveSizes = 23,
};
enum class ResourceTag : uint32_t { Component, Stride };

// A tuple whose operands are checked as they are read. A null one is empty.
class Record {
 public:
  Record(const llvm::Metadata* node, const char* list)
      : node_(llvm::dyn_cast_or_null<llvm::MDTuple>(node)), list_(list) {
    check(node_ || !node);
  }

  unsigned size() const { return node_ ? node_->getNumOperands() : 0; }
  const llvm::Metadata* operand(unsigned index) const {
    check(index < size());
    return node_->getOperand(index);
  }
  Record record(unsigned index) const { return {operand(index), list_}; }
  uint64_t number(unsigned index) const {
    auto* number = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(operand(index));
    check(number);
    return number->getLimitedValue();
  }
  std::string text(unsigned index) const {
    const auto* text = llvm::dyn_cast_or_null<llvm::MDString>(operand(index));
    check(text);
    return text->getString().str();
  }
  void check(bool holds) const { require(holds, "the module's ", list_, " metadata is malformed"); }

 private:
  const llvm::MDTuple* node_;
  const char* list_;
};

std::vector<Record> recordsOf(const llvm::Module& module, const char* list) {
  std::vector<Record> records;
  if (const llvm::NamedMDNode* named = module.getNamedMetadata(list))
    for (const llvm::MDNode* node : named->operands()) records.emplace_back(node, list);
  return records;
}

const Kind& readModel(const llvm::Module& module, Metadata& metadata) {
  std::vector<Record> models = recordsOf(module, "dx.shaderModel");
  require(models.size() == 1, "the module states no shader model");
  std::string profile = models[0].text(0);
  uint64_t major = models[0].number(1);
  metadata.minorModel = models[0].number(2);
  const Kind* kind = std::ranges::find(kKinds, profile, &Kind::profile);
  if (profile.empty() || kind == std::end(kKinds) || major != 6 || metadata.minorModel > kLastModel ||
      (profile == "lib" && metadata.minorModel < kFirstLibraryModel))
    refuse("shader model ", profile, "_", major, "_", metadata.minorModel);
  return *kind;
}

void setKind(EntryPoint& entry, const Kind& kind) {
  entry.kind = kind.name;
  entry.stage = kind.stage;
}

// A list of tags, each followed by its value.
void readProperties(const Record& list, EntryPoint& entry, Metadata& metadata) {
  for (unsigned value = 1; value < list.size(); value += 2) {
    switch (EntryTag(list.number(value - 1))) {
      case EntryTag::Flags:
        metadata.hasNative16Bits |= bool(list.number(value) & kNative16BitsFlag);
        break;
      case EntryTag::WorkgroupSize:
        for (auto [axis, extent] : llvm::enumerate(entry.workgroupSize))
          extent = list.record(value).number(axis);
        break;
      case EntryTag::PayloadSize:
        entry.payloadSize = list.number(value);
        break;
      case EntryTag::AttributeSize:
        entry.attributeSize = list.number(value);
        break;
      case EntryTag::Kind:
        if (list.number(value) >= std::size(kKinds)) refuse("shader kind ", list.number(value));
        setKind(entry, kKinds[list.number(value)]);
        break;
      case EntryTag::WaveSize:
      case EntryTag::WaveSizes: {
        Record sizes = list.record(value);
        uint32_t least = sizes.number(0);
        entry.waveSizes = {least, std::max<uint32_t>(least, sizes.size() > 1 ? sizes.number(1) : 0)};
        break;
      }
      default:
        break;
    }
  }
}

// A library's first record has no function, and holds what its shaders share.
void readEntryPoint(const Record& record, const Kind& kind, Metadata& metadata) {
  EntryPoint entry{.name = record.text(1),
                   .function = llvm::mdconst::dyn_extract_or_null<llvm::Function>(record.operand(0))};
  setKind(entry, kind);
  readProperties(record.record(4), entry, metadata);
  if (entry.function) metadata.entryPoints.push_back(std::move(entry));
}

// The type of a texture starts with that of its texels. DXC makes two unsigned words of a 64-bit number.
uint32_t componentCountOf(llvm::Type* type, Component component) {
  for (unsigned depth = 0; type && type->isAggregateType() && depth < 16; ++depth)
    type = type->getNumContainedTypes() ? type->getContainedType(0) : nullptr;
  if (!type || !type->getScalarSizeInBits()) return 0;
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  const bool isSplit = type->getScalarSizeInBits() == 64 && component == Component::U32;
  return (vector ? vector->getNumElements() : 1) * (isSplit ? 2 : 1);
}

void readView(const Record& record, DeclaredResource& resource) {
  Declaration& view = resource.declaration;
  view.shape = shapeNumbered(record.number(6));
  record.check(view.shape != Shape::ConstantBuffer && view.shape != Shape::Sampler);
  bool isWritable = view.resourceClass == ResourceClass::UnorderedAccess;
  view.isCoherent = isWritable && record.number(7);
  view.hasCounter = isWritable && record.number(8);
  Record list = record.record(isWritable ? 10 : 8);
  for (unsigned value = 1; value < list.size(); value += 2) {
    auto tag = ResourceTag(list.number(value - 1));
    if (tag == ResourceTag::Stride) view.stride = list.number(value);
    if (tag == ResourceTag::Component) view.component = Component(list.number(value));
  }
  if (view.shape <= Shape::TypedBuffer)
    view.componentCount = componentCountOf(resource.symbol.type, view.component);
}

DeclaredResource readResource(const Record& record, ResourceClass resourceClass) {
  uint32_t count = record.number(5);
  DeclaredResource resource{.declaration = {.name = record.text(2),
                                            .resourceClass = resourceClass,
                                            .space = uint32_t(record.number(3)),
                                            .firstRegister = uint32_t(record.number(4)),
                                            .count = count == UINT32_MAX ? 0 : count},
                            .id = uint32_t(record.number(0)),
                            .symbol = symbolOf(record.operand(1))};
  if (resourceClass == ResourceClass::Sampler) {
    resource.declaration.shape = Shape::Sampler;
  } else if (resourceClass == ResourceClass::ConstantBuffer) {
    resource.declaration.shape = Shape::ConstantBuffer;
    resource.declaration.stride = record.number(6);
  } else {
    readView(record, resource);
  }
  return resource;
}

void readResources(const Record& classes, Metadata& metadata) {
  for (unsigned number = 0; number <= unsigned(ResourceClass::Sampler); ++number) {
    Record list = classes.record(number);
    for (unsigned index = 0; index < list.size(); ++index)
      metadata.resources.push_back(readResource(list.record(index), ResourceClass(number)));
  }
}

}  // namespace

Result<Metadata> readMetadata(const llvm::Module& module) {
  return attempt([&] {
    Metadata metadata;
    const Kind& kind = readModel(module, metadata);
    for (const Record& record : recordsOf(module, "dx.entryPoints")) readEntryPoint(record, kind, metadata);
    if (std::vector<Record> lists = recordsOf(module, "dx.resources"); !lists.empty())
      readResources(lists.front(), metadata);
    return metadata;
  });
}

std::string_view plainName(std::string_view name) {
  if (!name.starts_with("\1?")) return name;
  name.remove_prefix(2);
  return name.substr(0, name.find('@'));
}

Shape shapeNumbered(uint32_t number) {
  constexpr uint32_t kFeedback = uint32_t(Shape::AccelerationStructure) + 1;
  if (number == kFeedback || number == kFeedback + 1) refuse("sampler feedback");
  require(number > 0 && number < kFeedback, "DXIL has no resource kind ", number);
  return Shape(number);
}

}  // namespace rl::dxil

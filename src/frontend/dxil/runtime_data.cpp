#include "frontend/dxil/runtime_data.h"

#include "frontend/dxil/bytes.h"
#include "frontend/dxil/root_parser.h"

namespace rl::dxil {
namespace {

using raylathe::Subobject;

constexpr const char* kName = "the part RDAT";
constexpr uint32_t kVersion = 0x10;
constexpr uint32_t kNone = UINT32_MAX;
constexpr uint32_t kLibraryFunction = 6;
constexpr uint32_t kSkipTriangles = 0x100, kSkipBoxes = 0x200;
// Many records may name the same long text, so the part's size does not limit what it unfolds to.
constexpr uint64_t kMaxUnfoldedSize = 64 << 20;

enum Section : uint32_t {
  kStrings = 1,
  kIndices,
  kResources,
  kFunctions,
  kRawBytes,
  kSubobjects,
  kSectionCount
};

enum SubobjectKind : uint32_t {
  kStateObjectConfig,
  kGlobalRootSignature,
  kLocalRootSignature,
  kAssociation = 8,
  kShaderConfig,
  kPipelineConfig,
  kHitGroup,
  kPipelineConfigWithFlags,
};

struct Header {
  uint32_t version, sections;
};

struct SectionHeader {
  uint32_t type, size;
};

struct TableHeader {
  uint32_t count, stride;
};

// Names are offsets among the strings, and lists are positions among the indices.
struct ResourceRecord {
  uint32_t resourceClass, shape, id, space, first, last, name;
};

struct FunctionRecord {
  uint32_t name, plainName, resources, callees, kind, payloadSize, attributeSize;
};

struct SubobjectRecord {
  uint32_t kind, name, fields[4];
};

class Parser {
 public:
  Result<RuntimeData> parse(std::string_view part) {
    RL_TRY(findSections({part, kName}));
    for (const auto& record : RL_TRY(table<ResourceRecord>(kResources, "its resources"))) RL_TRY(add(record));
    for (const auto& record : RL_TRY(table<FunctionRecord>(kFunctions, "its functions"))) RL_TRY(add(record));
    for (const auto& record : RL_TRY(table<SubobjectRecord>(kSubobjects, "its subobjects")))
      RL_TRY(add(record));
    return std::move(data_);
  }

 private:
  // Later versions of DXIL add sections for other kinds of shader.
  Status findSections(const CheckedBytes& bytes) {
    auto header = RL_TRY(bytes.read<Header>(0, "its header"));
    if (header.version != kVersion) return unsupported(kName, " has the unknown version ", header.version);
    for (uint64_t offset :
         RL_TRY(bytes.readAll<uint32_t>(sizeof header, header.sections, "its list of sections"))) {
      auto section = RL_TRY(bytes.read<SectionHeader>(offset, "the header of a section"));
      std::string_view content = RL_TRY(bytes.slice(offset + sizeof section, section.size, "a section"));
      if (section.type < kSectionCount) sections_[section.type] = content;
    }
    return {};
  }

  CheckedBytes section(Section type) const { return {sections_[type], "a section of the part RDAT"}; }

  template <class Record>
  Result<std::vector<Record>> table(Section type, const char* what) const {
    if (sections_[type].empty()) return std::vector<Record>();
    auto header = RL_TRY(section(type).read<TableHeader>(0, what));
    return section(type).readAll<Record>(sizeof header, header.count, what, header.stride);
  }

  Status spend(uint64_t bytes) {
    unfolded_ += bytes;
    if (unfolded_ <= kMaxUnfoldedSize) return {};
    return unsupported(kName, " unfolds to more than ", kMaxUnfoldedSize, " bytes");
  }

  Result<std::string> text(uint32_t offset) {
    if (offset == kNone) return std::string();
    size_t end = sections_[kStrings].find('\0', offset);
    if (end == std::string_view::npos)
      return invalidInput(kName, " is inconsistent: it has no name at offset ", offset);
    RL_TRY(spend(end - offset + sizeof(std::string)));
    return std::string(sections_[kStrings].substr(offset, end - offset));
  }

  Result<std::vector<std::string>> texts(uint32_t position) {
    std::vector<std::string> all;
    if (position == kNone) return all;
    uint64_t start = uint64_t{position} * sizeof(uint32_t);
    auto count = RL_TRY(section(kIndices).read<uint32_t>(start, "the length of a list"));
    for (uint32_t offset : RL_TRY(section(kIndices).readAll<uint32_t>(start + sizeof count, count, "a list")))
      all.push_back(RL_TRY(text(offset)));
    return all;
  }

  Status add(const ResourceRecord& record) {
    if (record.resourceClass > uint32_t(raylathe::RegisterClass::Sampler))
      return invalidInput(kName, " has a resource of the unknown class ", record.resourceClass);
    raylathe::Register first{raylathe::RegisterClass(record.resourceClass), record.first, record.space};
    data_.resourceNames.emplace(first, RL_TRY(text(record.name)));
    return {};
  }

  Status add(const FunctionRecord& record) {
    data_.functions.push_back({RL_TRY(text(record.name)), record.kind != kLibraryFunction, record.payloadSize,
                               record.attributeSize});
    return {};
  }

  Status add(const SubobjectRecord& record) {
    std::string name = RL_TRY(text(record.name));
    Status done = add(record, name);
    if (done) return {};
    return makeError(done.error().kind, "the subobject '", name, "': ", done.error().message);
  }

  Status add(const SubobjectRecord& record, const std::string& name) {
    const auto& fields = record.fields;
    if (record.kind == kAssociation) {
      data_.associations.push_back({RL_TRY(text(fields[0])), RL_TRY(texts(fields[1]))});
    } else if (record.kind == kHitGroup) {
      raylathe::HitGroupExport group{.name = name,
                                     .closestHit = RL_TRY(text(fields[2])),
                                     .anyHit = RL_TRY(text(fields[1])),
                                     .intersection = RL_TRY(text(fields[3]))};
      if (fields[0] != uint32_t(!group.intersection.empty()))
        return invalidInput("a hit group has an intersection shader if and only if it is procedural");
      data_.hitGroups.push_back(std::move(group));
    } else if (!data_.subobjects.emplace(name, RL_TRY(contentOf(record))).second) {
      return invalidInput("another has the same name");
    }
    return {};
  }

  Result<raylathe::RootSignature> rootSignatureOf(const SubobjectRecord& record) {
    raylathe::RootSignature signature = RL_TRY(parseRootSignature(
        RL_TRY(section(kRawBytes).slice(record.fields[0], record.fields[1], "a root signature"))));
    RL_TRY(spend(record.fields[1]));
    for (const raylathe::RootParameter& parameter : signature.parameters)
      if (const auto* table = std::get_if<raylathe::RootTable>(&parameter))
        RL_TRY(spend(std::span(table->ranges).size_bytes()));
    return signature;
  }

  Result<std::optional<Subobject>> contentOf(const SubobjectRecord& record) {
    const auto& fields = record.fields;
    switch (record.kind) {
      case kStateObjectConfig:
        return std::nullopt;
      case kGlobalRootSignature:
        return raylathe::GlobalRootSignature{RL_TRY(rootSignatureOf(record))};
      case kLocalRootSignature:
        return raylathe::LocalRootSignature{RL_TRY(rootSignatureOf(record))};
      case kShaderConfig:
        return raylathe::ShaderConfig{fields[0], fields[1]};
      case kPipelineConfig:
        return raylathe::PipelineConfig{fields[0]};
      case kPipelineConfigWithFlags:
        return raylathe::PipelineConfig{fields[0], (fields[1] & kSkipTriangles) != 0,
                                        (fields[1] & kSkipBoxes) != 0};
      default:
        return unsupported("its kind, ", record.kind, ", is not supported");
    }
  }

  std::array<std::string_view, kSectionCount> sections_;
  uint64_t unfolded_ = 0;
  RuntimeData data_;
};

}  // namespace

Result<RuntimeData> parseRuntimeData(std::string_view part) { return Parser().parse(part); }

}  // namespace rl::dxil

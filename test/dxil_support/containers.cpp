#include "dxil_support/containers.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Support/MD5.h>
#include <llvm/Support/SourceMgr.h>

#include <bit>
#include <stdexcept>

#include "support/fuzz_seeds.h"

namespace rl::test {
namespace {

using namespace raylathe;
using Words = std::vector<uint32_t>;

constexpr size_t kProgramHeaderSize = 24;

std::string bytesOf(const Words& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

uint32_t sizeOf(const auto& range) { return range.size(); }

// Offsets, and then each of `parts` after its name and size.
std::string withOffsets(uint32_t headerSize, const std::vector<Part>& parts) {
  Words offsets;
  std::string body;
  for (const Part& part : parts) {
    offsets.push_back(headerSize + 4 * parts.size() + body.size());
    body += part.name + bytesOf({sizeOf(part.data)}) + part.data;
  }
  return bytesOf(offsets) + body;
}

uint32_t programVersion(const llvm::Module& module) {
  const llvm::NamedMDNode* named = module.getNamedMetadata("dx.shaderModel");
  if (!named) throw std::invalid_argument("the text has no dx.shaderModel");
  const llvm::MDNode& model = *named->getOperand(0);
  auto number = [&](unsigned index) {
    return llvm::mdconst::extract<llvm::ConstantInt>(model.getOperand(index))->getZExtValue();
  };
  const std::vector<llvm::StringRef> kinds{"ps", "vs", "gs", "hs", "ds", "cs", "lib"};
  auto kind = llvm::find(kinds, llvm::cast<llvm::MDString>(model.getOperand(0))->getString());
  return (kind - kinds.begin()) << 16 | number(1) << 4 | number(2);
}

Words samplerWords(const StaticSampler& entry) {
  const Sampler& sampler = entry.sampler;
  uint32_t filter = uint32_t(sampler.mipmap) | uint32_t(sampler.magnify) << 2 |
                    uint32_t(sampler.minify) << 4 | (sampler.maxAnisotropy > 1 ? 0x40 : 0) | 0x80;
  auto wrap = [&](size_t axis) { return uint32_t(sampler.wrap[axis]) + 1; };
  return {filter,
          wrap(0),
          wrap(1),
          wrap(2),
          std::bit_cast<uint32_t>(sampler.lodBias),
          uint32_t(sampler.maxAnisotropy),
          uint32_t(sampler.comparison) + 1,
          uint32_t(sampler.border) / 2,
          std::bit_cast<uint32_t>(sampler.minLod),
          std::bit_cast<uint32_t>(sampler.maxLod),
          entry.place.number,
          entry.place.space,
          0};
}

// Returns the parameter's type. `start` is the offset of `body` in the part.
uint32_t addParameter(const RootParameter& parameter, bool hasFlags, uint32_t start, std::string& body) {
  std::string flags = hasFlags ? bytesOf({0}) : "";
  if (const auto* constants = std::get_if<RootConstants>(&parameter)) {
    body += bytesOf({constants->place.number, constants->place.space, constants->words});
    return 1;
  }
  if (const auto* descriptor = std::get_if<RootDescriptor>(&parameter)) {
    body += bytesOf({descriptor->place.number, descriptor->place.space}) + flags;
    return descriptor->place.kind == RegisterClass::ConstantBuffer ? 2 : 3 + uint32_t(descriptor->place.kind);
  }
  const auto& ranges = std::get<RootTable>(parameter).ranges;
  body += bytesOf({sizeOf(ranges), start + sizeOf(body) + 8});
  for (const auto& [first, count, offset] : ranges)
    body += bytesOf({uint32_t(first.kind), count, first.number, first.space}) + flags + bytesOf({offset});
  return 0;
}

class RuntimeWriter {
 public:
  uint32_t text(const std::string& content) {
    strings += content + '\0';
    return strings.size() - content.size() - 1;
  }

  uint32_t texts(const std::vector<std::string>& contents) {
    if (contents.empty()) return UINT32_MAX;
    uint32_t start = indices.size();
    indices.push_back(contents.size());
    for (const std::string& content : contents) indices.push_back(text(content));
    return start;
  }

  Words subobject(const std::string& name, const Subobject& content) {
    if (const auto* config = std::get_if<ShaderConfig>(&content))
      return {9, text(name), config->maxPayloadSize, config->maxAttributeSize};
    if (const auto* config = std::get_if<PipelineConfig>(&content))
      return {12, text(name), config->maxRecursionDepth,
              (config->skipsTriangles ? 0x100u : 0) | (config->skipsBoxes ? 0x200u : 0)};
    const auto* global = std::get_if<GlobalRootSignature>(&content);
    std::string blob =
        rootSignaturePart(global ? global->signature : std::get<LocalRootSignature>(content).signature).data;
    raw += blob;
    return {global ? 1u : 2u, text(name), sizeOf(raw) - sizeOf(blob), sizeOf(blob)};
  }

  std::string strings{'\0'}, raw;
  Words indices;
};

Part table(uint32_t type, uint32_t words, const std::vector<Words>& records) {
  Part part{bytesOf({type}), bytesOf({sizeOf(records), 4 * words})};
  for (Words record : records) {
    record.resize(words);
    part.data += bytesOf(record);
  }
  return part;
}

}  // namespace

std::string packParts(const std::vector<Part>& parts) {
  constexpr uint32_t kHeaderSize = 32;
  std::string body = withOffsets(kHeaderSize, parts);
  return "DXBC" + bytesOf({0, 0, 0, 0, 1, kHeaderSize + sizeOf(body), sizeOf(parts)}) + body;
}

Part programPart(const std::string& text, const std::string& name) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(text, error, context);
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  if (!module) {
    error.print("", stream);
    throw std::invalid_argument(bitcode);
  }
  // A debug program may hold what crashes LLVM's verifier, which the fuzzer's mutator runs.
  if (name == "DXIL") keepSeed("dxil_program", text);
  llvm::WriteBitcodeToFile(*module, stream);
  uint32_t version = programVersion(*module);
  return {name, bytesOf({version, uint32_t(kProgramHeaderSize + bitcode.size()) / 4}) + "DXIL" +
                    bytesOf({0x100 | (version & 15), 16, sizeOf(bitcode)}) + bitcode};
}

std::string packDxil(const std::string& text, std::vector<Part> others) {
  Part program = programPart(text);
  auto digest = llvm::MD5::hash(llvm::arrayRefFromStringRef(program.data).drop_front(kProgramHeaderSize));
  others.push_back({"HASH", bytesOf({0}) + std::string(digest.begin(), digest.end())});
  others.push_back(program);
  std::string container = packParts(others);
  keepSeed("dxil_container", container);
  return container;
}

Part rootSignaturePart(const RootSignature& signature, RootVersion version) {
  constexpr uint32_t kHeaderSize = 24;
  uint32_t start = kHeaderSize + 12 * signature.parameters.size();
  std::string headers, body;
  for (const RootParameter& parameter : signature.parameters) {
    uint32_t offset = start + body.size();
    headers += bytesOf({addParameter(parameter, version == RootVersion::V1_1, start, body), 0, offset});
  }
  uint32_t flags = (signature.indexesResourceHeap ? 0x400 : 0) | (signature.indexesSamplerHeap ? 0x800 : 0);
  std::string part = bytesOf({uint32_t(version), sizeOf(signature.parameters), kHeaderSize,
                              sizeOf(signature.samplers), start + sizeOf(body), flags}) +
                     headers + body;
  for (const StaticSampler& sampler : signature.samplers) part += bytesOf(samplerWords(sampler));
  keepSeed("root_signature", part);
  return {"RTS0", part};
}

Part runtimeDataPart(const RuntimeTables& tables) {
  RuntimeWriter writer;
  std::vector<Words> functions, resources, subobjects;
  for (const auto& [name, kind, payloadSize, attributeSize] : tables.functions) {
    std::string plain = name.starts_with("\1?") ? name.substr(2, name.find('@') - 2) : name;
    functions.push_back(
        {writer.text(name), writer.text(plain), UINT32_MAX, UINT32_MAX, kind, payloadSize, attributeSize});
  }
  for (const auto& [name, place] : tables.resources)
    resources.push_back(
        {uint32_t(place.kind), 0, 0, place.space, place.number, place.number, writer.text(name)});
  for (const auto& [name, content] : tables.subobjects) subobjects.push_back(writer.subobject(name, content));
  for (const auto& [name, exports] : tables.associations)
    subobjects.push_back({8, writer.text("with " + name), writer.text(name), writer.texts(exports)});
  for (const HitGroupExport& group : tables.hitGroups)
    subobjects.push_back({11, writer.text(group.name), !group.intersection.empty(), writer.text(group.anyHit),
                          writer.text(group.closestHit), writer.text(group.intersection)});
  writer.strings.resize(llvm::alignTo(writer.strings.size(), 4));
  std::vector<Part> parts{{bytesOf({1}), writer.strings}, {bytesOf({2}), bytesOf(writer.indices)},
                          table(3, 8, resources),         table(4, 11, functions),
                          {bytesOf({5}), writer.raw},     table(6, 6, subobjects)};
  std::string part = bytesOf({0x10, sizeOf(parts)}) + withOffsets(8, parts);
  keepSeed("dxil_runtime_data", part);
  return {"RDAT", part};
}

}  // namespace rl::test

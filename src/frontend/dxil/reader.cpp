#include "frontend/dxil/reader.h"

#include <llvm/ADT/StringSwitch.h>

#include "frontend/dxil/bitcode.h"
#include "frontend/dxil/code.h"
#include "frontend/dxil/container.h"
#include "frontend/dxil/reflection.h"
#include "frontend/dxil/root_binder.h"
#include "frontend/dxil/root_parser.h"
#include "frontend/dxil/translate.h"
#include "ir/shader.h"
#include "support/trial.h"

namespace rl::dxil {
namespace {

std::string_view withoutMarker(std::string_view name) { return name.substr(name.starts_with('\1') ? 1 : 0); }

std::span<const uint8_t> bytesOf(std::span<const uint32_t> words) {
  return {reinterpret_cast<const uint8_t*>(words.data()), words.size_bytes()};
}

std::vector<uint32_t> wordsOf(std::string_view bytes) {
  std::vector<uint32_t> words(llvm::divideCeil(bytes.size(), sizeof(uint32_t)));
  bytes.copy(reinterpret_cast<char*>(words.data()), bytes.size());
  return words;
}

struct Listing {
  std::vector<Export> entries;
  std::vector<ShaderResource> resources;
};

Result<Listing> list(std::span<const uint32_t> bitcode) {
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module = RL_TRY(loadBitcode(bytesOf(bitcode), context));
  Metadata metadata = RL_TRY(readMetadata(*module));
  Listing listing{.resources = describeResources(*module, metadata)};
  // DXC sorts the metadata by name, but keeps functions in the order of their source.
  llvm::DenseMap<const llvm::Function*, size_t> positions;
  for (const llvm::Function& function : *module) positions.try_emplace(&function, positions.size());
  std::ranges::sort(metadata.entryPoints, {},
                    [&](const EntryPoint& entry) { return positions.lookup(entry.function); });
  for (const EntryPoint& entry : metadata.entryPoints)
    listing.entries.push_back({std::string(plainName(entry.name)), entry.name, entry.stage, entry.payloadSize,
                               entry.attributeSize});
  return listing;
}

// LLVM's reader can crash on damaged bitcode, so a copy of the process first does with it what we will. It
// must do no more: LLVM's verifier crashes on DXC's own debug information.
Status checkReadable(std::span<const uint32_t> bitcode) {
  constexpr unsigned kMostSeconds = 60;
  auto readAll = [&] {
    if (!list(bitcode)) return;
    llvm::LLVMContext context;
    loadEveryFunction(**loadBitcode(bytesOf(bitcode), context));
  };
  if (survivesTrial(readAll, kMostSeconds)) return {};
  return invalidInput("the DXIL bitcode is damaged: LLVM cannot read it");
}

// Resources of a library may share a register, and then their names tell them apart.
const ShaderResource* findSame(std::span<const ShaderResource> resources, const ShaderResource& sought) {
  auto same = std::ranges::find_if(resources, [&](const ShaderResource& other) {
    return other.first == sought.first && other.kind == sought.kind && other.count == sought.count &&
           (sought.name.empty() || other.name == sought.name);
  });
  return same == resources.end() ? nullptr : &*same;
}

// DXC takes names and annotations out of the program, and keeps them in other parts.
void addReflection(Container& container, const Listing& reflected) {
  for (ShaderResource& resource : container.resources) {
    const ShaderResource* same = findSame(reflected.resources, resource);
    if (!same) continue;
    resource.name = same->name;
    if (same->contents.kind != raylathe::DataType::Kind::Opaque) resource.contents = same->contents;
  }
}

Status addRuntimeData(Container& container, std::string_view part) {
  const RuntimeData& data = container.runtimeData = RL_TRY(parseRuntimeData(part));
  std::map<std::string_view, const Export*> entries;
  for (const Export& entry : container.entries) entries.emplace(entry.symbol, &entry);
  for (const RuntimeData::Function& function : data.functions) {
    auto entry = entries.find(function.name);
    bool agrees = entry != entries.end() && entry->second->payloadSize == function.payloadSize &&
                  entry->second->attributeSize == function.attributeSize;
    if (function.isShader && !agrees)
      return invalidInput(
          "the container is inconsistent: its program and its part RDAT disagree on the shader '",
          plainName(function.name), "'");
  }
  for (ShaderResource& resource : container.resources)
    if (resource.name.empty() && data.resourceNames.contains(resource.first))
      resource.name = data.resourceNames.at(resource.first);
  return {};
}

// Vendors' drivers take the accesses to one writable buffer for instructions of their own. AMD has a register
// space for it. Otherwise the program chooses its register, and only the name in the vendor's header tells.
Status refuseVendorExtension(const ShaderResource& resource) {
  constexpr uint32_t kAmdSpace = 0x7fff0ade;
  if (resource.first.kind != RegisterClass::UnorderedAccess) return {};
  const char* vendor = llvm::StringSwitch<const char*>(resource.name)
                           .Case("AmdExtD3DShaderIntrinsicsUAV", "AMD")
                           .Case("g_IntelExt", "Intel")
                           .Case("g_NvidiaExt", "NVIDIA")
                           .Default(resource.first.space == kAmdSpace ? "AMD" : nullptr);
  if (!vendor) return {};
  return unsupported(mention(resource.name, resource.first), " stands for ", vendor,
                     "'s shader extensions, which are not supported");
}

// Notes what the shader's code uses.
class Recorder : public RootBinder {
 public:
  Recorder(const RootArguments& arguments, const Container& container)
      : RootBinder(arguments), container_(container) {}

  Result<Location> locate(llvm::IRBuilderBase& builder, const Declaration& resource,
                          llvm::Value* index) override {
    if (resource.isInHeap)
      (resource.shape == Shape::Sampler ? needs.indexesSamplerHeap : needs.indexesResourceHeap) = true;
    else
      RL_TRY(add(describe(resource)));
    return RootBinder::locate(builder, resource, index);
  }

  ShaderNeeds needs;

 private:
  Status add(const ShaderResource& used) {
    if (findSame(needs.resources, used)) return {};
    const ShaderResource* declared = findSame(container_.resources, used);
    needs.resources.push_back(declared ? *declared : used);
    needs.resources.back().hasCounter |= used.hasCounter;
    return refuseVendorExtension(needs.resources.back());
  }

  const Container& container_;
};

Result<ShaderNeeds> examine(const Container& container, std::span<const uint32_t> bitcode,
                            const Export& entry) {
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  RootArguments none;
  Recorder recorder(none, container);
  recorder.needs.bitcode = bitcode;
  recorder.needs.interface =
      RL_TRY(translate(bytesOf(bitcode), entry.symbol, recorder, *ir::createModule("shader", context)));
  std::ranges::sort(recorder.needs.resources, {}, &ShaderResource::first);
  return std::move(recorder.needs);
}

}  // namespace

std::string Export::mangledName() const { return std::string(withoutMarker(symbol)); }

bool Export::isNamed(std::string_view given) const {
  return !given.empty() && (given == name || withoutMarker(given) == withoutMarker(symbol));
}

Result<Container> readContainer(std::string_view bytes) {
  Parts parts = RL_TRY(findParts(bytes));
  if (!parts.program) return invalidInput("the container has no program, which is the part DXIL");
  for (const auto& bitcode : {parts.program, parts.debugProgram, parts.reflection})
    if (bitcode && !parts.isSigned) RL_TRY(checkReadable(wordsOf(*bitcode)));
  Container container{wordsOf(*parts.program), wordsOf(parts.debugProgram.value_or(""))};
  auto [entries, resources] = RL_TRY(list(container.bitcode));
  container.entries = std::move(entries);
  container.resources = std::move(resources);
  if (parts.reflection) {
    Result<Listing> reflected = list(wordsOf(*parts.reflection));
    if (!reflected) return makeError(reflected.error().kind, "the part STAT: ", reflected.error().message);
    addReflection(container, *reflected);
  } else if (parts.debugProgram) {
    if (Result<Listing> reflected = list(container.debugBitcode)) addReflection(container, *reflected);
  }
  if (parts.runtimeData) RL_TRY(addRuntimeData(container, *parts.runtimeData));
  if (parts.rootSignature) container.rootSignature = {RL_TRY(parseRootSignature(*parts.rootSignature))};
  return container;
}

Result<ShaderNeeds> examine(const Container& container, const Export& entry) {
  if (container.debugBitcode.empty()) return examine(container, container.bitcode, entry);
  // LLVM may find fault with debug information this old. If both fail, the first error has a line.
  Result<ShaderNeeds> withLines = examine(container, container.debugBitcode, entry);
  if (withLines) return withLines;
  Result<ShaderNeeds> plain = examine(container, container.bitcode, entry);
  return plain ? plain : withLines;
}

Result<ShaderInterface> read(std::span<const uint32_t> bitcode, std::string_view symbol,
                             const RootArguments& arguments, llvm::Module& into) {
  RootBinder binder(arguments);
  return translate(bytesOf(bitcode), symbol, binder, into);
}

}  // namespace rl::dxil

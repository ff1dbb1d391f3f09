#include "frontend/dxil/container.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/DXContainer.h>
#include <llvm/Support/MD5.h>

#include <set>

#include "frontend/dxil/bytes.h"
#include "frontend/dxil/digest.h"

using namespace llvm;

namespace rl::dxil {
namespace {

constexpr const char* kMagic = "DXBC";
constexpr uint32_t kShaderModel = 6;
constexpr StringRef kOldPrograms[] = {"SHDR", "SHEX", "LIBF", "Aon9", "FX10"};
constexpr StringRef kUsedParts[] = {"DXIL", "HASH", "ILDB", "RDAT", "RTS0", "STAT"};
constexpr StringRef kIgnoredParts[] = {"ILDN", "ISG1", "OSG1", "PDBI", "PRIV", "PSG1",
                                       "PSV0", "RDEF", "SFI0", "SRCI", "VERS"};

std::string printable(StringRef name) {
  std::string text;
  raw_string_ostream stream(text);
  printEscapedString(name, stream);
  return text;
}

Result<dxbc::Header> readHeader(std::string_view bytes) {
  if (!bytes.starts_with(kMagic))
    return invalidInput("it is not a DXIL container, which starts with ", kMagic);
  auto header = RL_TRY(CheckedBytes(bytes, "the container").read<dxbc::Header>(0, "its header"));
  if (header.Version.Major != 1)
    return unsupported("the container has version ", header.Version.Major, ", and only 1 is known");
  if (header.FileSize > bytes.size())
    return invalidInput("the container is truncated: it has ", bytes.size(), " of its ", header.FileSize,
                        " bytes");
  return header;
}

// One that is not signed has the same byte all through its digest.
Status checkDigest(const dxbc::Header& header, std::string_view file) {
  if (all_equal(header.FileHash.Digest)) return {};
  std::array<uint32_t, 4> digest = digestOf(file.substr(offsetof(dxbc::Header, Version)));
  if (std::memcmp(digest.data(), header.FileHash.Digest, sizeof digest) == 0) return {};
  return invalidInput("the container is damaged: it does not match the digest in its header");
}

Status checkNames(ArrayRef<std::string> names) {
  for (const std::string& name : names)
    if (is_contained(kOldPrograms, name))
      return unsupported("the container holds DXBC of shader model 5 or earlier (the part ", name,
                         "), and not DXIL; compile the shader with DXC");
  std::set<StringRef> seen;
  for (const std::string& name : names) {
    if (!is_contained(kUsedParts, name) && !is_contained(kIgnoredParts, name))
      return unsupported("the container's part '", printable(name), "' is not supported");
    if (!seen.insert(name).second) return invalidInput("the container has two parts ", name);
  }
  return {};
}

// LLVM trusts the sizes of parts, and counts inside some that are of no use here. It gets a copy whose sizes
// have been checked, and in which those parts have no names.
Result<std::string> screen(std::string_view bytes) {
  dxbc::Header header = RL_TRY(readHeader(bytes));
  CheckedBytes file(bytes.substr(0, header.FileSize), "the container");
  if (header.PartCount == 0) return invalidInput("the container has no parts");
  std::string copy(file.all());
  std::vector<std::string> names;
  for (uint64_t offset :
       RL_TRY(file.readAll<uint32_t>(sizeof header, header.PartCount, "its list of parts"))) {
    auto part = RL_TRY(file.read<dxbc::PartHeader>(offset, "the header of a part"));
    names.emplace_back(part.getName());
    RL_TRY(file.slice(offset + sizeof part, part.Size, "the part " + printable(part.getName())));
    if (!is_contained(kUsedParts, part.getName())) std::fill_n(&copy[offset], sizeof part.Name, ' ');
  }
  RL_TRY(checkDigest(header, file.all()));
  RL_TRY(checkNames(names));
  return copy;
}

Result<std::string_view> bitcodeIn(const CheckedBytes& part) {
  auto header = RL_TRY(part.read<dxbc::ProgramHeader>(0, "its header"));
  if (header.getMajorVersion() != kShaderModel)
    return unsupported("the program is of shader model ", unsigned(header.getMajorVersion()), ", and not ",
                       kShaderModel);
  if (std::memcmp(header.Bitcode.Magic, "DXIL", sizeof header.Bitcode.Magic) != 0)
    return invalidInput("the container is inconsistent: a program's header does not say DXIL");
  return part.slice(offsetof(dxbc::ProgramHeader, Bitcode) + uint64_t{header.Bitcode.Offset},
                    header.Bitcode.Size, "its bitcode");
}

// A hash with a flag covers the source too, which is not here.
Status checkHash(std::optional<dxbc::ShaderHash> hash, std::string_view bitcode) {
  if (!hash || hash->Flags != 0 || !hash->isPopulated()) return {};
  if (equal(MD5::hash(arrayRefFromStringRef(StringRef(bitcode))), hash->Digest)) return {};
  return invalidInput("the container is damaged: its program does not match its part HASH");
}

}  // namespace

Result<Parts> findParts(std::string_view container) {
  std::string screened = RL_TRY(screen(container));
  Expected<object::DXContainer> parsed = object::DXContainer::create(MemoryBufferRef(screened, ""));
  if (!parsed) return invalidInput("the container is inconsistent: ", toString(parsed.takeError()));
  Parts parts{.isSigned = !all_equal(parsed->getHeader().FileHash.Digest)};
  for (const auto& entry : *parsed) {
    StringRef name = entry.Part.getName();
    std::string_view data = container.substr(entry.Data.data() - screened.data(), entry.Data.size());
    if (name == "DXIL") parts.program = RL_TRY(bitcodeIn({data, "the part DXIL"}));
    if (name == "ILDB") parts.debugProgram = RL_TRY(bitcodeIn({data, "the part ILDB"}));
    if (name == "STAT") parts.reflection = RL_TRY(bitcodeIn({data, "the part STAT"}));
    if (name == "RDAT") parts.runtimeData = data;
    if (name == "RTS0") parts.rootSignature = data;
  }
  if (parts.program) RL_TRY(checkHash(parsed->getShaderHash(), *parts.program));
  return parts;
}

}  // namespace rl::dxil

#include "debug/rules.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "abi/host_calls.h"
#include "ir/checks.h"

namespace rl::debug {
namespace {

using namespace abi;

constexpr std::pair<uint32_t, const char*> kFlagNames[] = {{kRayOpaque, "Opaque"},
                                                           {kRayNoOpaque, "NoOpaque"},
                                                           {kRayCullBackFacing, "CullBackFacingTriangles"},
                                                           {kRayCullFrontFacing, "CullFrontFacingTriangles"},
                                                           {kRayCullOpaque, "CullOpaque"},
                                                           {kRayCullNoOpaque, "CullNoOpaque"},
                                                           {kRaySkipTriangles, "SkipTriangles"},
                                                           {kRaySkipProcedural, "SkipAABBs"}};

std::string describeField(const ir::PayloadField& field) {
  std::string text = field.kind == 'f'   ? "float"
                     : field.kind == 'b' ? "bool"
                     : field.kind == 'u' ? "uint"
                                         : "int";
  if (field.bits != 32) text += llvm::utostr(field.bits);
  if (field.count != 1) text += llvm::formatv("[{0}]", field.count);
  return field.name.empty() ? text : text + " " + field.name;
}

}  // namespace

uint32_t clashingFlags(uint32_t flags) {
  for (uint32_t set : kExclusiveFlags)
    if (uint32_t present = flags & set; present & (present - 1)) return present;
  return 0;
}

std::string nameFlags(uint32_t flags) {
  std::vector<llvm::StringRef> names;
  for (auto [flag, name] : kFlagNames)
    if (flags & flag) names.emplace_back(name);
  return llvm::join(names, " and ");
}

std::string describe(const PayloadType& type) {
  constexpr size_t kMostFields = 12;
  std::string text = llvm::utostr(type.size) + " bytes";
  std::vector<std::string> fields;
  for (const ir::PayloadField& field : ir::decodeFields(type.fields)) fields.push_back(describeField(field));
  if (fields.size() > kMostFields) {
    fields.resize(kMostFields);
    fields.emplace_back("...");
  }
  return fields.empty() ? text : text + " {" + llvm::join(fields, ", ") + "}";
}

}  // namespace rl::debug

#include "debug/wording.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include <charconv>
#include <cmath>

#include "ir/checks.h"

namespace rl::debug {
namespace {

// By their bits.
constexpr const char* kFlagNames[] = {"Opaque",
                                      "NoOpaque",
                                      "TerminateOnFirstHit",
                                      "SkipClosestHitShader",
                                      "CullBackFacingTriangles",
                                      "CullFrontFacingTriangles",
                                      "CullOpaque",
                                      "CullNoOpaque",
                                      "SkipTriangles",
                                      "SkipAABBs",
                                      "ForceOpacityMicromap2State"};

}  // namespace

std::string describeNumber(double number) {
  if (std::isnan(number)) return "nan";  // its sign depends on the processor
  char text[32];
  return {text, std::to_chars(text, std::end(text), number, std::chars_format::general, 6).ptr};
}

std::string describeVector(std::span<const float> components) {
  return "(" + llvm::join(llvm::map_range(components, describeNumber), ", ") + ")";
}

std::vector<std::string> namesOfFlags(uint32_t flags) {
  std::vector<std::string> names;
  for (uint32_t bit = 0; bit < 32; ++bit)
    if (flags >> bit & 1)
      names.push_back(bit < std::size(kFlagNames) ? kFlagNames[bit] : "0x" + llvm::utohexstr(1u << bit));
  return names;
}

std::string typeNameOf(const ir::PayloadField& field) {
  std::string name = field.kind == 'f'   ? "float"
                     : field.kind == 'b' ? "bool"
                     : field.kind == 'u' ? "uint"
                                         : "int";
  if (field.bits != 32) name += llvm::utostr(field.bits);
  return field.count == 1 ? name : name + "[" + llvm::utostr(field.count) + "]";
}

std::string describe(const PayloadType& type) {
  constexpr size_t kMostFields = 12;
  std::string text = llvm::utostr(type.size) + " bytes";
  std::vector<std::string> fields;
  for (const ir::PayloadField& field : ir::decodeFields(type.fields))
    fields.push_back(field.name.empty() ? typeNameOf(field) : typeNameOf(field) + " " + field.name);
  if (fields.size() > kMostFields) {
    fields.resize(kMostFields);
    fields.emplace_back("...");
  }
  return fields.empty() ? text : text + " {" + llvm::join(fields, ", ") + "}";
}

std::string validUtf8(const std::string& text) {
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

}  // namespace rl::debug

#include "debug/findings.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <charconv>
#include <cmath>

#include "ir/interface.h"

namespace rl::debug {
namespace {

ShaderPlace placeOf(const abi::CallSite& site) {
  return {std::string(stageName(site.stage)), std::string(fileOf(site)), site.line};
}

ChainLink describeLink(const Link& link) {
  if (link.site->event == abi::Event::Call) return {placeOf(*link.site), "called it"};
  return {placeOf(*link.site),
          "traced from " + describeVector(link.ray.origin) + " along " + describeVector(link.ray.direction)};
}

}  // namespace

std::string describeNumber(float number) {
  if (std::isnan(number)) return "nan";  // its sign depends on the processor
  char text[32];
  return {text, std::to_chars(text, std::end(text), number, std::chars_format::general, 6).ptr};
}

std::string describeVector(std::span<const float> components) {
  return "(" + llvm::join(llvm::map_range(components, describeNumber), ", ") + ")";
}

Findings::~Findings() {
  for (auto& [site, report] : reports_) session_.submit(std::move(report));
}

void Findings::add(const char* kind, const abi::CallSite& site, LaunchId id, std::span<const Link> chain,
                   llvm::function_ref<std::string()> message) {
  auto [entry, isNew] = reports_.try_emplace({kind, site.identity});
  Report& report = entry->second;
  if (!isNew) ++report.count;
  if (!isNew && !comesBefore(id, report.launchId)) return;
  report = {kind, message(), placeOf(site), site.identity, id, {}, report.count};
  for (const Link& link : llvm::reverse(chain)) report.chain.push_back(describeLink(link));
}

}  // namespace rl::debug

#include "debug/findings.h"

#include "debug/wording.h"
#include "ir/interface.h"

namespace rl::debug {
namespace {

// Only calls can nest deeper.
constexpr size_t kMostLinks = 64;

ShaderPlace placeOf(const abi::CallSite& site) {
  return {std::string(stageName(site.stage)), std::string(fileOf(site)), site.line};
}

ChainLink describeLink(const abi::Link& link) {
  if (link.site->event == abi::Event::Call) return {placeOf(*link.site), "called it"};
  return {placeOf(*link.site),
          "traced from " + describeVector(link.origin) + " along " + describeVector(link.direction)};
}

}  // namespace

Findings::~Findings() {
  for (auto& [site, finding] : findings_) session_.submit(std::move(finding.report), finding.moment);
}

void Findings::add(const char* kind, const abi::CallSite& site, LaunchId id, const abi::Link* chain,
                   llvm::function_ref<std::string()> message) {
  auto [entry, isNew] = findings_.try_emplace({kind, site.identity});
  Report& report = entry->second.report;
  if (!isNew) ++report.count;
  if (!isNew && !comesBefore(id, report.launchId)) return;
  entry->second.moment = ++moment_;
  report = {kind, message(), placeOf(site), site.identity, id, {}, report.count};
  for (; chain && report.chain.size() < kMostLinks; chain = chain->outer)
    report.chain.push_back(describeLink(*chain));
}

}  // namespace rl::debug

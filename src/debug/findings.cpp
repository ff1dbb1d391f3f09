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

Findings::~Findings() { session_.submit(std::move(findings_)); }

void Findings::add(const char* kind, const abi::CallSite& site, LaunchId id, const abi::Link* chain,
                   llvm::function_ref<std::string()> message) {
  const FindingMap::key_type key{kind, site.identity};
  uint64_t count = 1;
  if (auto known = findings_.find(key); known != findings_.end()) {
    count = ++known->second.report.count;
    if (!comesBefore(id, known->second.report.launchId)) return;
  }
  Report report{kind, message(), placeOf(site), site.identity, id, {}, count};
  for (; chain && report.chain.size() < kMostLinks; chain = chain->outer)
    report.chain.push_back(describeLink(*chain));
  findings_[key] = {std::move(report), ++moment_};
}

}  // namespace rl::debug

#include "debug/session.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <utility>

#include "abi/check_marks.h"
#include "debug/profile.h"
#include "debug/ray_log.h"
#include "debug/shortage.h"
#include "device/device.h"

namespace rl::debug {
namespace {

// A cause comes before its effects.
std::vector<Report> inOrder(const FindingMap& byKind) {
  std::vector<const Finding*> findings;
  for (const auto& [key, finding] : byKind) findings.push_back(&finding);
  std::ranges::sort(findings, [](const Finding* first, const Finding* second) {
    const auto &firstId = first->report.launchId, &secondId = second->report.launchId;
    return firstId != secondId ? comesBefore(firstId, secondId) : first->moment < second->moment;
  });
  std::vector<Report> reports;
  reports.reserve(findings.size());
  for (const Finding* finding : findings) reports.push_back(finding->report);
  return reports;
}

}  // namespace

bool comesBefore(const std::array<uint32_t, 3>& first, const std::array<uint32_t, 3>& second) {
  return std::tie(first[2], first[1], first[0]) < std::tie(second[2], second[1], second[0]);
}

Session::Session(Settings settings) : settings_(std::move(settings)) {
  const InspectSettings& inspect = settings_.inspect;
  if (inspect.pixel) rayLog_ = std::make_unique<RayLog>(inspect);
  if (inspect.profiles) profile_ = std::make_unique<Profile>(inspect.profileFolder);
}

// Whoever reads the log gives the counts of all processes.
Session::~Session() {
  if (!settings_.reportLog.empty()) return;
  writeLastNotes([&] {
    for (const Report& report : tally_.reports())
      if (report.count > 1) std::fprintf(stderr, "raylathe: note: %s\n", countOf(report).c_str());
  });
}

void Session::say(Severity severity, const std::string& text) {
  const std::string whole = severity == Severity::Error ? "raylathe: error: " + text : text;
  std::fputs((whole.ends_with('\n') ? whole : whole + '\n').c_str(), stderr);
  if (listener_) listener_(severity, whole);
}

void Session::submit(FindingMap findings) {
  std::scoped_lock lock(mutex_);
  pending_.merge(findings);
  for (auto& [key, repeat] : findings) {
    Finding& kept = pending_.at(key);
    repeat.report.count = kept.report.count += repeat.report.count;
    if (comesBefore(repeat.report.launchId, kept.report.launchId)) kept = std::move(repeat);
  }
}

void Session::submit(const char* kind, uint32_t site, std::string message) {
  submit({{{kind, site}, {{.kind = kind, .message = std::move(message), .site = site}}}});
}

void Session::publish() {
  if (rayLog_) rayLog_->noteEndOfWork();
  if (profile_) profile_->publish();
  if (!settings_.checks) return;
  endless_ = 0;
  const auto [reports, news] = whileLocked(mutex_, [&] {
    std::pair found{inOrder(pending_), std::vector<std::string>()};
    if (pending_.empty()) return found;
    Tally tally = tally_;
    for (const Report& report : found.first)
      if (tally.add(report)) found.second.push_back(describe(report));
    tally_ = std::move(tally);
    pending_.clear();
    return found;
  });
  log(reports);  // first, since a listener may end the program
  for (const std::string& text : news) say(Severity::Error, text);
}

// One write, which no other process can come between.
void Session::log(const std::vector<Report>& reports) {
  if (reports.empty() || settings_.reportLog.empty()) return;
  std::string lines;
  for (const Report& report : reports) lines += toLogLine(report);
  std::error_code error;
  llvm::raw_fd_ostream file(settings_.reportLog, error, llvm::sys::fs::OF_Append);
  file.SetUnbuffered();
  if (!error) {
    file << lines;
    error = file.error();
  }
  file.clear_error();
  if (error) say(Severity::Error, "cannot write " + settings_.reportLog + ": " + error.message());
}

std::vector<Report> Session::reports() {
  std::scoped_lock lock(mutex_);
  return tally_.reports();
}

void Session::addNanOrigins(std::span<const ir::NanOrigin> origins) {
  std::scoped_lock lock(mutex_);
  for (const ir::NanOrigin& origin : origins) nanOrigins_[origin.tag] = origin.description;
}

std::string Session::originOf(float value) {
  if (!std::isnan(value)) return "";
  const uint32_t kept = std::bit_cast<uint32_t>(value) & abi::kNanTagMask;
  const uint32_t lost = kept % abi::kHalfNanTagStep ? 0 : abi::kHalfNanTagStep - 1;
  return whileLocked(mutex_, [&] {
    std::vector<std::string> origins;
    for (const auto& [tag, origin] : nanOrigins_)
      if ((tag & ~lost) == kept) origins.push_back(origin);
    std::ranges::sort(origins);
    return llvm::join(origins, ", or by ");
  });
}

Session* checkingOf(const Device& device) {
  return device.debugging && device.debugging->settings().checks ? device.debugging.get() : nullptr;
}

}  // namespace rl::debug

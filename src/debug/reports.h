// Reports as text and as JSON, and the counting of repeats.
#pragma once

#include <map>
#include <span>

#include "raylathe/report.h"
#include "support/result.h"

namespace rl::debug {

using raylathe::ChainLink;
using raylathe::Report;
using raylathe::ShaderPlace;

// Without "raylathe: error: ". Each link of the chain has a line.
std::string describe(const Report& report);

// Says how often a report's fault happened.
std::string countOf(const Report& report);

// One document.
std::string documentOf(std::span<const Report> reports);

// A log has a line of JSON for each report, so several processes can append to it and any may crash.
std::string toLogLine(const Report& report);

// One report for each kind and site.
class Tally {
 public:
  // Counts the report if its site is known, and otherwise keeps it. Tells whether it was kept.
  bool add(const Report& report);

  // Skips a line that was cut short.
  void addLog(std::string_view log);

  const std::vector<Report>& reports() const { return reports_; }

 private:
  std::vector<Report> reports_;
  std::map<std::pair<std::string, uint32_t>, size_t> indices_;
};

}  // namespace rl::debug

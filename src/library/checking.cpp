#include "raylathe/checking.h"

#include "debug/reports.h"

namespace raylathe {

std::string toJson(std::span<const Report> reports) { return rl::debug::documentOf(reports); }

std::string describeCount(const Report& report) { return rl::debug::countOf(report); }

std::vector<Report> reportsInLog(std::string_view log) {
  rl::debug::Tally tally;
  tally.addLog(log);
  return tally.reports();
}

}  // namespace raylathe

#include "checking.h"

#include <cstdlib>

#include "child.h"
#include "files/files.h"
#include "files/temporary_folder.h"
#include "raylathe/checking.h"

namespace rl::tool {
namespace {

constexpr int kFoundFaults = 1;

}  // namespace

Status startChecking(const CheckOptions& options) {
  if (options.checks || options.reportFile || options.stepLimit) setenv("RAYLATHE_CHECK", "1", 1);
  if (options.stepLimit) setenv("RAYLATHE_STEP_LIMIT", std::to_string(*options.stepLimit).c_str(), 1);
  return options.reportFile ? checkWritable(*options.reportFile) : Status();
}

bool isChecking() {
  const char* value = std::getenv("RAYLATHE_CHECK");
  return value && value == std::string_view("1");
}

Status finishChecking(const CheckOptions& options, std::span<const raylathe::Report> reports) {
  if (options.reportFile) RL_TRY(writeFiles({{*options.reportFile, raylathe::toJson(reports)}}));
  if (reports.empty()) return {};
  return invalidInput("checking found ", reports.size(), reports.size() == 1 ? " fault" : " faults");
}

Result<int> checkProgram(const CheckOptions& options, const std::function<int()>& program) {
  const TemporaryFolder folder = RL_TRY(TemporaryFolder::create());
  const Path log = folder.path() / "reports";
  RL_TRY(writeFiles({{log}}));
  setenv("RAYLATHE_CHECK_LOG", log.c_str(), 1);
  const int status = RL_TRY(runToEnd(program));

  const std::vector<raylathe::Report> reports = raylathe::reportsInLog(RL_TRY(readFile(log)));
  for (const raylathe::Report& found : reports)
    if (found.count > 1) report("note: " + raylathe::describeCount(found));
  const Status verdict = finishChecking(options, reports);
  if (!verdict) report(verdict.error().message);
  return status == 0 && !verdict ? kFoundFaults : status;
}

}  // namespace rl::tool

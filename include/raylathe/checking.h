// Checking mode's reports, for tools and CI.
#pragma once

#include <span>
#include <string_view>

#include "raylathe/handle.h"
#include "raylathe/report.h"

namespace raylathe {

// A JSON document with the member "reports".
RAYLATHE_API std::string toJson(std::span<const Report> reports);

// One line that says how often the fault happened.
RAYLATHE_API std::string describeCount(const Report& report);

// Takes the text of the file that RAYLATHE_CHECK_LOG names, which any number of processes may have written.
RAYLATHE_API std::vector<Report> reportsInLog(std::string_view log);

}  // namespace raylathe

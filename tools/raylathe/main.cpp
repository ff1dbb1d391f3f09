#include <cstdio>
#include <new>

#include "command_line/parser.h"

namespace rl::tool {

void report(const std::string& message) { std::fprintf(stderr, "raylathe: %s\n", message.c_str()); }

namespace {

int exitStatus(const Status& status) {
  if (status) return kSuccess;
  report(status.error().message);
  return kFailure;
}

struct Perform {
  int operator()(ExitStatus status) const { return status; }
  int operator()(const RunOptions& options) const { return exitStatus(run(options)); }
  int operator()(const CompileOptions& options) const { return exitStatus(compile(options)); }
  int operator()(const InfoOptions&) const { return exitStatus(info()); }
  int operator()(const ExecOptions& options) const { return exec(options); }
  int operator()(const DiffOptions& options) const {
    const Result<bool> matches = picturesMatch(options);
    if (matches) return *matches ? kSuccess : kFailure;
    report(matches.error().message);
    return kBadUsage;
  }
};

}  // namespace
}  // namespace rl::tool

int main(int argc, char** argv) {
  try {
    return std::visit(rl::tool::Perform(), rl::tool::parseCommandLine(argc, argv));
  } catch (const std::bad_alloc&) {
    rl::tool::report("out of memory");
    return rl::tool::kFailure;
  }
}

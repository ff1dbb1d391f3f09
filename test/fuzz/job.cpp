// Job files.
#include "command_line/job_file.h"
#include "fuzz/target.h"

namespace rl::fuzz {
namespace {

std::vector<std::string> examples() {
  return {R"(shaders = ["trace.rgen", 'sky.rmiss']  # a comment
size = "64x64"
check = true
hit-group = [["*", "surface.rchit"], ["leaf*", "surface.rchit", "alpha.rahit"]]
define = {BOUNCES = 0x4}
[set]
"settings.matrix" = [[1.0, -2e3], [inf, 4]]
)"};
}

bool accepts(std::string_view input) { return bool(tool::parseJob(input)); }

}  // namespace

const Target kTarget{RL_FUZZ_TARGET, examples, accepts};

}  // namespace rl::fuzz

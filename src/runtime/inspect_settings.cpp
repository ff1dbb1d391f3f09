#include "runtime/inspect_settings.h"

#include <llvm/ADT/StringExtras.h>

#include <fstream>

#include "runtime/environment.h"

namespace rl {
namespace {

// Empty unless all parts are numbers.
template <class Number>
std::vector<Number> numbersIn(llvm::StringRef text, char separator) {
  std::vector<Number> numbers;
  for (llvm::StringRef part : llvm::split(text, separator))
    if (!llvm::to_integer(part, numbers.emplace_back(), 10)) return {};
  return text.ends_with(separator) ? std::vector<Number>() : numbers;
}

Status readRayLog(InspectSettings& settings) {
  if (std::string_view text = setting("RAYLATHE_PIXEL"); !text.empty()) {
    const std::vector id = numbersIn<uint32_t>(text, ',');
    if (id.size() != 2 && id.size() != 3)
      return invalidInput("RAYLATHE_PIXEL: '", text, "' is not X,Y or X,Y,Z");
    std::ranges::copy(id, settings.pixel.emplace().begin());
  }
  if (std::string_view text = setting("RAYLATHE_PIXEL_RUNS"); !text.empty()) {
    const std::vector runs = numbersIn<uint64_t>(text, '-');
    if (runs.empty() || runs.size() > 2 || runs.front() < 1 || runs.front() > runs.back())
      return invalidInput("RAYLATHE_PIXEL_RUNS: '", text, "' is not N or FIRST-LAST, counting from 1");
    settings.firstLogged = runs.front();
    settings.lastLogged = runs.back();
  }
  settings.jsonFile = pathNamed("RAYLATHE_PIXEL_JSON");
  settings.objFile = pathNamed("RAYLATHE_PIXEL_OBJ");
  return {};
}

bool isUnderDebugger() {
  std::ifstream status("/proc/self/status");
  std::string word, tracer, name;
  while (status >> word && word != "TracerPid:") continue;
  status >> tracer;
  std::ifstream("/proc/" + tracer + "/comm") >> name;
  return llvm::StringRef(name).contains("gdb");
}

}  // namespace

Result<InspectSettings> inspectSettingsFromEnvironment() {
  InspectSettings settings;
  RL_TRY(readRayLog(settings));
  settings.profiles = RL_TRY(switchNamed("RAYLATHE_PROFILE"));
  settings.profileFolder = pathNamed("RAYLATHE_PROFILE_DIR");
  if (std::string_view seed = setting("RAYLATHE_SHUFFLE"); !seed.empty())
    if (!llvm::to_integer(seed, settings.shuffleSeed.emplace(), 10))
      return invalidInput("RAYLATHE_SHUFFLE: '", seed, "' is not a number from 0 to ", UINT64_MAX);
  settings.servesDebugger = RL_TRY(switchNamed("RAYLATHE_DEBUG"));
  settings.looksForDebugger = setting("RAYLATHE_DEBUG").empty();
  settings.writesPerfMap = RL_TRY(switchNamed("RAYLATHE_PERF_MAP"));
  return settings;
}

Result<Settings> settleInspection(Settings settings) {
  InspectSettings& inspect = settings.debugging.inspect;
  if (inspect.looksForDebugger && settings.target == Target::Scalar)
    inspect.servesDebugger = isUnderDebugger();
  if (inspect.servesDebugger) {
    if (settings.target != Target::Host && settings.target != Target::Scalar)
      return unsupported("a debugger needs the target scalar, not ", targetName(settings.target));
    settings.target = Target::Scalar;
    settings.threads = std::max(settings.threads, 1u);
  }
  if (inspect.profiles && inspect.shuffleSeed)
    return invalidInput("a profile and shuffling do not go together, since shuffled rays take another way");
  const char* wish = inspect.pixel           ? "the ray log"
                     : inspect.profiles      ? "a profile"
                     : inspect.shuffleSeed   ? "shuffling"
                     : inspect.writesPerfMap ? "a map for perf"
                                             : nullptr;
  if (wish && settings.target == Target::Ptx) return unsupported(wish, " needs a CPU target, not ptx");
  return settings;
}

}  // namespace rl

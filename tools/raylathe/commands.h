// The subcommands, and what the command line tells each.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/result.h"

namespace rl::tool {

enum class ToneMap { Clamp, Filmic };

struct Size {
  uint32_t width = 800;
  uint32_t height = 600;

  bool operator==(const Size&) const = default;
};

// A rectangle of the picture.
struct Region {
  Size size;
  uint32_t left = 0, top = 0;
};

using Sides = std::vector<uint32_t>;  // of a grid, from x on; empty if they are not given

// How a shader's file is read.
struct SourceOptions {
  std::string kernel, version;                   // for OpenCL C
  std::map<std::string, std::string> constants;  // to specialise, by name or ID
  std::vector<std::string> defines;
  std::vector<std::string> includeFolders;
};

struct DxilOptions {
  std::vector<std::string> entries;  // shaders and hit groups
  std::string rootSignature;         // a file
  std::vector<std::string> compilerFlags;

  bool operator==(const DxilOptions&) const = default;
};

// All that the command line says of one parameter.
struct ArgumentOptions {
  std::optional<std::string> value;  // numbers, or the name of an offer
  std::string input;
  std::string output;
  std::vector<uint64_t> shape;
  std::string texture;  // words joined by commas
};

// Each of these turns checking mode on.
struct CheckOptions {
  bool checks = false;
  std::optional<std::string> reportFile;
  std::optional<uint32_t> stepLimit;
};

struct InspectOptions {
  std::string pixel, runs, json, obj;  // of the ray log; each may be empty
  bool profiles = false;
  std::string heatMap = "heat.png";
  std::optional<uint64_t> shuffleSeed;
  bool debugs = false;
  bool writesPerfMap = false;
};

struct RunOptions {
  std::string job;  // the file that some of these came from
  std::vector<std::string> shaders;
  SourceOptions source;
  DxilOptions dxil;
  std::vector<std::vector<std::string>> hitGroups;  // a pattern of material names, then shaders
  std::vector<std::string> boxes;                   // patterns of material names
  std::string scene, spheres, aabbs;
  std::map<std::string, ArgumentOptions> arguments;
  std::optional<Size> size;
  Sides global, local;
  std::optional<Region> region;
  std::optional<uint32_t> samples;
  std::optional<ToneMap> toneMap;
  uint32_t stackSize = 0;  // 0 for the default
  bool watches = false;
  CheckOptions check;
  InspectOptions inspect;
  std::string target;  // empty for the environment's
  std::optional<std::string> output;

  bool hasScene() const { return !scene.empty() || !spheres.empty() || !aabbs.empty(); }
  std::string picturePath() const { return output.value_or("out.png"); }
};

Status run(const RunOptions& options);

struct CompileOptions {
  std::vector<std::string> shaders;
  SourceOptions source;
  DxilOptions dxil;
  std::string target = "host";
  std::string emit;  // "ir", "asm", or empty for assembly unless statistics are asked for
  bool statistics = false;
  std::string output;  // empty for standard output
};

Status compile(const CompileOptions& options);

struct DiffOptions {
  std::string first, second;
  double threshold = 0;       // the most by which a channel of a pixel may differ
  double allowedPercent = 0;  // of pixels that differ by more
  std::string output;         // empty for no picture of the difference
};

Result<bool> picturesMatch(const DiffOptions& options);

struct InfoOptions {};

Status info();

struct ExecOptions {
  std::vector<std::string> command;
  uint64_t frames = 0;  // 0 for all
  std::optional<std::string> capture;
  CheckOptions check;
  InspectOptions inspect;
};

// Replaces this process, unless it takes frames or reports. If it cannot, it says why and returns the status
// that a shell would.
int exec(const ExecOptions& options);

// Writes a line on standard error, after the command's name.
void report(const std::string& message);

}  // namespace rl::tool

#include "debug/profile.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <utility>

#include "device/inspect_settings.h"

using namespace llvm;

#include "debug/shortage.h"

namespace rl::debug {
namespace {

constexpr uint64_t kMostHeatPixels = 1 << 26;

double millisecondsOf(Costs::Duration time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

std::string tableOf(const Costs& costs) {
  std::vector<std::pair<std::string, Costs::OfShader>> rows(costs.shaders.begin(), costs.shaders.end());
  Costs::Duration rest = costs.total - costs.traversal;
  for (const auto& [name, shader] : rows) rest -= shader.time;
  if (costs.rays) rows.push_back({"traversal", {.time = costs.traversal}});
  if (rest.count() > 0) rows.push_back({"scheduling", {.time = rest}});
  std::ranges::sort(rows, std::greater(), [](const auto& row) { return row.second.time; });

  std::string text;
  raw_string_ostream out(text);
  const double total = millisecondsOf(costs.total);
  out << "raylathe: profile: " << costs.rays
      << format(" rays in %.1f ms of thread time, %.2f million rays a second for each thread\n", total,
                costs.rays / total / 1e3)
      << "        ms  share   invocations  occupancy\n";
  for (const auto& [name, row] : rows) {
    out << format("%10.1f  %4.0f%%", millisecondsOf(row.time), 100 * millisecondsOf(row.time) / total);
    if (row.lanes)
      out << format_decimal(row.invocations, 14) << format("%10.0f%%", 100.0 * row.activeLanes / row.lanes);
    out.indent(row.lanes ? 2 : 27) << name << '\n';
  }
  return text;
}

// A negative scale means little-endian, and rows go from the bottom up.
std::string pfmOf(const HeatMap& heat) {
  std::string file = "Pf\n" + std::to_string(heat.width) + " " + std::to_string(heat.height) + "\n-1\n";
  std::vector<float> row(heat.width);
  for (size_t y = heat.height; y-- > 0;) {
    std::copy_n(&heat.steps[y * heat.width], heat.width, row.begin());
    file.append(reinterpret_cast<const char*>(row.data()), row.size() * sizeof(float));
  }
  return file;
}

}  // namespace

void Costs::OfShader::add(const OfShader& other) {
  time += other.time;
  invocations += other.invocations;
  activeLanes += other.activeLanes;
  lanes += other.lanes;
}

void Costs::add(const Costs& other) {
  for (const auto& [name, shader] : other.shaders) shaders[name].add(shader);
  total += other.total;
  traversal += other.traversal;
  rays += other.rays;
}

Profile::~Profile() {
  writeLastNotes([&] {
    publish();
    if (folder_.empty() && !costs_.shaders.empty()) std::fputs(tableOf(costs_).c_str(), stderr);
  });
}

void Profile::add(const Costs& costs) {
  std::scoped_lock lock(mutex_);
  costs_.add(costs);
  hasNewCosts_ = !costs_.shaders.empty();
}

std::shared_ptr<HeatMap> Profile::heatMapFor(uint64_t width, uint64_t height) {
  if (folder_.empty() || width > kMostHeatPixels / height) return nullptr;
  std::scoped_lock lock(mutex_);
  if (!heat_ || width * height > heat_->steps.size())
    heat_ = std::make_shared<HeatMap>(width, height, std::vector<std::atomic<uint64_t>>(width * height));
  if (width != heat_->width || height != heat_->height) return nullptr;
  hasNewHeat_ = true;
  return heat_;
}

void Profile::publish() {
  if (folder_.empty()) return;
  std::scoped_lock lock(mutex_);
  if (std::exchange(hasNewCosts_, false)) write(kProfileTable, tableOf(costs_));
  if (std::exchange(hasNewHeat_, false)) write(kProfileHeatMap, pfmOf(*heat_));
}

// The file is replaced at once, so it is whole whenever the program ends. LLVM's way to do that would put its
// own signal handlers into the program.
void Profile::write(const char* name, const std::string& content) {
  const std::string path = folder_ + "/" + name, draft = path + ".new";
  if (std::ofstream(draft, std::ios::binary) << content << std::flush &&
      std::rename(draft.c_str(), path.c_str()) == 0)
    return;
  if (!std::exchange(hasFailedToWrite_, true))
    std::fprintf(stderr, "raylathe: error: cannot write %s: %s\n", path.c_str(), std::strerror(errno));
  std::remove(draft.c_str());
}

}  // namespace rl::debug

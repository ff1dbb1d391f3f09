// Where a device's threads have spent their time. Thread-safe.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace rl::debug {

struct Costs {
  using Duration = std::chrono::steady_clock::duration;

  struct OfShader {
    Duration time{};
    uint64_t invocations = 0;
    uint64_t activeLanes = 0, lanes = 0;  // of its batches, as they start

    void add(const OfShader& other);
  };

  std::map<std::string, OfShader> shaders;  // by stage and name
  Duration total{}, traversal{};
  uint64_t rays = 0;

  void add(const Costs& other);
};

// Steps of traversal for each launch ID, summed over z and over launches.
struct HeatMap {
  uint32_t width, height;
  std::vector<std::atomic<uint64_t>> steps;  // top row first
};

class Profile {
 public:
  // With a folder, `publish` keeps the table and the heat map there.
  explicit Profile(std::string folder) : folder_(std::move(folder)) {}
  // Without one, the table goes to standard error now.
  ~Profile();

  void add(const Costs& costs);

  // Only launches of the largest size so far have one. Null for others, and without a folder.
  std::shared_ptr<HeatMap> heatMapFor(uint64_t width, uint64_t height);

  // After each launch, so that a program may end in any way.
  void publish();

 private:
  void write(const char* name, const std::string& content);

  const std::string folder_;
  std::mutex mutex_;
  Costs costs_;
  std::shared_ptr<HeatMap> heat_;
  bool hasNewCosts_ = false, hasNewHeat_ = false, hasFailedToWrite_ = false;
};

}  // namespace rl::debug

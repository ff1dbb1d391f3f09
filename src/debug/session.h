// One device's debugging: its settings, what has been found, and where messages go. Thread-safe.
#pragma once

#include <atomic>
#include <functional>
#include <unordered_map>

#include "debug/live_objects.h"
#include "debug/reports.h"
#include "debug/settings.h"
#include "ir/nan_origin.h"

namespace rl {
class Device;
}

namespace rl::debug {

class Profile;
class RayLog;

enum class Severity { Info, Error };

// The lower launch ID of two is the one to report, so that threads make no difference.
bool comesBefore(const std::array<uint32_t, 3>& first, const std::array<uint32_t, 3>& second);

struct Finding {
  Report report;
  uint64_t moment = 0;  // orders those of one invocation
};

// By kind, which is a literal, and site.
using FindingMap = std::map<std::pair<std::string_view, uint32_t>, Finding>;

class Session {
 public:
  using Listener = std::function<void(Severity, const std::string&)>;

  explicit Session(Settings settings);
  // Says how often each fault was repeated.
  ~Session();

  const Settings& settings() const { return settings_; }
  LiveObjects& objects() { return objects_; }
  // Each is null unless the settings ask for it.
  RayLog* rayLog() { return rayLog_.get(); }
  Profile* profile() { return profile_.get(); }

  // To standard error, with a line's end, and to the listener. An error starts with "raylathe: error: ".
  void say(Severity severity, const std::string& text);

  // Set it before the device is used.
  void setListener(Listener listener) { listener_ = std::move(listener); }

  // Keeps reports until the end of the work that found them. The first form allocates nothing.
  void submit(FindingMap findings);
  void submit(const char* kind, uint32_t site, std::string message);
  // At that end: says what is new, and counts the rest.
  void publish();
  std::vector<Report> reports();

  // Once many invocations have passed the step limit, all that follow have a limit of 0 until the work ends.
  void noteEndless() { ++endless_; }
  bool hasMetEndless() const { return endless_; }
  uint32_t stepLimit() const { return endless_ < kMostEndless ? settings_.stepLimit : 0; }

  void addNanOrigins(std::span<const ir::NanOrigin> origins);
  // As in "a division at a.comp:3". Empty unless the value is a NaN of known origin.
  std::string originOf(float value);

 private:
  static constexpr uint32_t kMostEndless = 16;

  void log(const std::vector<Report>& reports);

  const Settings settings_;
  LiveObjects objects_;
  std::unique_ptr<RayLog> rayLog_;
  std::unique_ptr<Profile> profile_;
  Listener listener_;
  std::atomic<uint32_t> endless_ = 0;

  std::mutex mutex_;
  FindingMap pending_;
  Tally tally_;
  std::unordered_map<uint32_t, std::string> nanOrigins_;
};

// Null unless the device is in checking mode.
Session* checkingOf(const Device& device);

}  // namespace rl::debug

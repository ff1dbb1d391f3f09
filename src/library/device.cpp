#include "debug/session.h"
#include "library/states.h"
#include "runtime/settings.h"
#include "support/try_each.h"

namespace raylathe {

Result<Device> Device::open(const DeviceOptions& options) {
  rl::Settings settings = RL_TRY(rl::settingsFromEnvironment());
  if (!options.target.empty()) settings.target = RL_TRY(rl::targetNamed(options.target));
  if (options.threads) settings.threads = options.threads;
  settings.debugging.checks |= options.check;
  if (options.stepLimit) settings.debugging.stepLimit = options.stepLimit;
  return Device(std::make_shared<DeviceState>(RL_TRY(rl::openDevice(settings)), settings.cacheFolder));
}

std::string Device::name() const { return backEndOf(*this).name(); }

bool Device::isChecking() const { return rl::debug::checkingOf(backEndOf(*this)); }

std::vector<Report> Device::reports() const {
  rl::debug::Session* session = rl::debug::checkingOf(backEndOf(*this));
  return session ? session->reports() : std::vector<Report>();
}

unsigned Device::threads() const { return backEndOf(*this).workers().threads(); }

std::string Device::cacheFolder() const { return stateOf(*this).cacheFolder; }

Status Device::forEach(size_t count, const std::function<Status(size_t)>& work) const {
  return rl::tryEach(backEndOf(*this).workers(), count, work);
}

Result<std::unique_ptr<rl::Memory>> upload(const Device& device, std::span<const std::byte> bytes) {
  std::unique_ptr<rl::Memory> memory =
      RL_TRY(backEndOf(device).allocate(bytes.size(), rl::MemoryKind::Local));
  RL_TRY(backEndOf(device).transfers().upload(memory->address(), bytes));
  return memory;
}

}  // namespace raylathe

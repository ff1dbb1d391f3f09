#include "vulkan/queue.h"

#include <cfenv>

#include "vulkan/command_buffer.h"
#include "vulkan/errors.h"
#include "vulkan/image.h"
#include "vulkan/memory.h"
#include "vulkan/sync.h"

namespace rl::vulkan {
namespace {

std::vector<SemaphorePoint> pointsOf(std::span<const VkSemaphore> semaphores, const uint64_t* values) {
  std::vector<SemaphorePoint> points;
  for (VkSemaphore semaphore : semaphores)
    points.push_back({semaphore, semaphore->isTimeline ? values[points.size()] : 0});
  return points;
}

std::vector<SemaphorePoint> pointsOf(std::span<const VkSemaphoreSubmitInfo> infos) {
  std::vector<SemaphorePoint> points;
  for (const VkSemaphoreSubmitInfo& info : infos) points.push_back({info.semaphore, info.value});
  return points;
}

// From a VkSubmitInfo or a VkBindSparseInfo.
template <class Info>
Submission semaphoresOf(const Info& info) {
  const auto* values =
      findExtension<VkTimelineSemaphoreSubmitInfo>(info, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
  return {.waits = pointsOf({info.pWaitSemaphores, info.waitSemaphoreCount},
                            values ? values->pWaitSemaphoreValues : nullptr),
          .signals = pointsOf({info.pSignalSemaphores, info.signalSemaphoreCount},
                              values ? values->pSignalSemaphoreValues : nullptr)};
}

Status apply(const SparseBinding& binding) {
  const VkSparseMemoryBind& blocks = binding.blocks;
  if (!binding.resource || (blocks.memory && !blocks.memory->shareable))
    return invalidInput("a sparse binding needs a sparse resource, and memory of the type that it requires");
  const Mapping* source = blocks.memory ? blocks.memory->shareable : nullptr;
  return untilAllocated([&] {
    return binding.resource->show(blocks.resourceOffset, blocks.size, source, blocks.memoryOffset);
  });
}

Status execute(const Submission& submission) {
  for (const SparseBinding& binding : submission.bindings) RL_TRY(apply(binding));
  for (VkCommandBuffer commands : submission.commandBuffers) RL_TRY(commands->execute());
  for (const auto& present : submission.presentations) RL_TRY(present());
  return {};
}

void signalAll(const Submission& submission) {
  for (auto [semaphore, value] : submission.signals) semaphore->signal(value);
  if (submission.fence) submission.fence->isSet = true;
}

}  // namespace

Queue::Queue(Monitor& monitor, Device& device)
    : monitor_(monitor), device_(device), thread_([this] { serve(); }) {}

Queue::~Queue() {
  monitor_.close();
  thread_.join();
}

VkResult Queue::submit(std::list<Submission> submissions, VkFence fence) {
  if (VkResult status = monitor_.status(); status != VK_SUCCESS) return status;
  if (submissions.empty()) submissions.emplace_back();
  submissions.back().fence = fence;
  monitor_.change([&] {
    for (Submission& submission : submissions) {
      for (auto& [semaphore, value] : submission.waits) value = semaphore->pointToAwait(value);
      for (auto& [semaphore, value] : submission.signals) value = semaphore->pointToSignal(value);
    }
    pending_.splice(pending_.end(), submissions);
  });
  return VK_SUCCESS;
}

VkResult Queue::waitUntilIdle() {
  return monitor_.waitOnHost([&] { return pending_.empty(); });
}

void Queue::keepWhileWorking(std::shared_ptr<void> object) {
  monitor_.change([&] {
    if (kept_) kept_->push_back(std::move(object));
  });
}

void Queue::serve() {
  // The application may round differently or trap, and this thread prepares draws and clears.
  std::fesetenv(FE_DFL_ENV);
  // A GPU allocates under locks that the application's calls also take, so it must not pause there.
  const ShortageScope scope(device_.discrete() ? nullptr : &monitor_);
  const Submission* current = nullptr;
  auto takeNext = [&] {
    auto isReached = [](SemaphorePoint point) { return point.semaphore->value >= point.value; };
    if (pending_.empty() || !std::ranges::all_of(pending_.front().waits, isReached)) return false;
    current = &pending_.front();
    kept_.emplace();
    monitor_.beginWork();
    return true;
  };
  while (monitor_.waitOnQueue(takeNext)) {
    const Status status = catchExceptions([&] { return execute(*current); });
    if (!status) monitor_.lose(status.error());
    if (const Status finished = catchExceptions([&] { return device_.finish(); }); !finished)
      monitor_.lose(finished.error());
    decltype(kept_) released;  // after the lock, which their destructors may take
    monitor_.change([&] {
      released.swap(kept_);
      monitor_.endWork();
      if (monitor_.isLost()) return;
      signalAll(*current);
      pending_.pop_front();
    });
  }
}

VkResult vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  std::list<Submission> submissions;
  for (const VkSubmitInfo& info : std::span(infos, count))
    submissions.emplace_back(semaphoresOf(info))
        .commandBuffers.assign(info.pCommandBuffers, info.pCommandBuffers + info.commandBufferCount);
  return queue->submit(std::move(submissions), fence);
}

VkResult vkQueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2* infos, VkFence fence) {
  std::list<Submission> submissions;
  for (const VkSubmitInfo2& info : std::span(infos, count)) {
    Submission& submission = submissions.emplace_back();
    submission.waits = pointsOf({info.pWaitSemaphoreInfos, info.waitSemaphoreInfoCount});
    submission.signals = pointsOf({info.pSignalSemaphoreInfos, info.signalSemaphoreInfoCount});
    for (const auto& entry : std::span(info.pCommandBufferInfos, info.commandBufferInfoCount))
      submission.commandBuffers.push_back(entry.commandBuffer);
  }
  return queue->submit(std::move(submissions), fence);
}

// Without sparse residency, images have only opaque bindings.
VkResult vkQueueBindSparse(VkQueue queue, uint32_t count, const VkBindSparseInfo* infos, VkFence fence) {
  std::list<Submission> submissions;
  for (const VkBindSparseInfo& info : std::span(infos, count)) {
    Submission& submission = submissions.emplace_back(semaphoresOf(info));
    auto add = [&](auto* resource, const auto& binds) {
      for (const VkSparseMemoryBind& blocks : std::span(binds.pBinds, binds.bindCount))
        submission.bindings.push_back({resource->sparse.get(), blocks});
    };
    for (const auto& binds : std::span(info.pBufferBinds, info.bufferBindCount)) add(binds.buffer, binds);
    for (const auto& binds : std::span(info.pImageOpaqueBinds, info.imageOpaqueBindCount))
      add(binds.image, binds);
  }
  return queue->submit(std::move(submissions), fence);
}

VkResult vkQueueWaitIdle(VkQueue queue) { return queue->waitUntilIdle(); }

}  // namespace rl::vulkan

#include "vulkan/execution.h"

#include <bit>

namespace rl::vulkan {

Result<Drawing*> drawingOf(Device& device) {
  if (Drawing* drawing = device.drawing()) return drawing;
  return unsupported("render passes and graphics pipelines are supported only on the CPU");
}

Status Execution::beginPass(const draw::Targets& targets) {
  pass_ = RL_TRY(RL_TRY(drawingOf(device_))->beginPass(targets));
  viewCount_ = std::max(std::popcount(targets.viewMask), 1);
  return {};
}

Status Execution::endPass() {
  RL_TRY(finish());
  pass_.reset();
  viewCount_ = 1;
  return {};
}

Result<draw::Pass*> Execution::pass() {
  if (!pass_) return invalidInput("a draw or a clear of attachments is outside any render pass");
  return pass_.get();
}

Status Execution::flushDraws() { return pass_ ? finish() : Status(); }

Status Execution::finish() {
  if (pass_) RL_TRY(pass_->flush());
  RL_TRY(device_.finish());
  for (const Query& query : ended_) publish(query);
  ended_.clear();
  if (open_.empty()) tallies_.clear();
  return {};
}

void Execution::beginQuery(VkQueryPool pool, uint32_t index) {
  open_.push_back({pool, index, tallies_.size()});
  tallies_.emplace_back();
}

Status Execution::endQuery(VkQueryPool pool, uint32_t index) {
  const auto query = std::ranges::find_if(
      open_, [&](const Query& open) { return open.pool == pool && open.index == index; });
  if (query == open_.end()) return invalidInput("query ", index, " ends but has not begun");
  ended_.push_back({pool, index, query->firstTally, tallies_.size(), viewCount_});
  open_.erase(query);
  tallies_.emplace_back();
  return pass_ ? Status() : finish();
}

// Vulkan lets the first view have the total of all.
void Execution::publish(const Query& query) {
  const std::vector<Tally> parts(tallies_.begin() + query.firstTally, tallies_.begin() + query.endTally);
  query.pool->writeTotal(query.index, parts);
  for (uint32_t view = 1; view < query.viewCount; ++view) query.pool->writeTotal(query.index + view, {});
}

}  // namespace rl::vulkan

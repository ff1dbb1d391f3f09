#include "raster/painter.h"

#include <bit>
#include <utility>

#include "raster/box.h"

namespace rl::raster {
namespace {

// Rays are traversed best if their pixels lie close together, so a block of them should be a square.
constexpr int32_t kTracingWidth = 16;

uint32_t lanesOf(uint32_t coverage) {
  coverage |= coverage >> 16;
  return (coverage | coverage >> 8) & 0xff;
}

void fill(abi::Row* outputs, std::span<const FixedRow> rows) {
  for (auto [row, bits] : rows) std::ranges::fill(outputs[row].words, bits);
}

void prefetch(const Primitive& primitive) {
  for (size_t offset = 0; offset < sizeof primitive; offset += 64)
    __builtin_prefetch(reinterpret_cast<const std::byte*>(&primitive) + offset);
}

}  // namespace

Status Painter::paint(const Box& tile, std::span<const Run* const> runs) {
  isRagged_ = (tile.left | tile.top | tile.right | tile.bottom) & 1;
  draw_ = nullptr;
  for (const Run* run : runs) {
    const Job& job = *run->job;
    if (job.draw.get() != draw_ || (draw_ && job.view != block_.viewIndex)) {
      RL_TRY(end());
      begin(job);
    }
    if (job.clear)
      job.clear->apply(tile);
    else
      RL_TRY(cover(*run, tile));
  }
  return end();
}

void Painter::begin(const Job& job) {
  draw_ = job.draw.get();
  if (!draw_) return;
  const FragmentPlan& plan = draw_->fragments;
  passedSamples_ = invocations_ = quadCount_ = block_.count = 0;
  block_.samples = plan.coverage.samples;
  block_.isPerSample = plan.isPerSample;
  block_.viewIndex = job.view;
  fill(block_.outputs, plan.missingOutputs);
}

Status Painter::cover(const Run& run, const Box& tile) {
  constexpr uint32_t kLookAhead = 4;
  const FragmentPlan& plan = draw_->fragments;
  const int32_t width = plan.shader && plan.shader->tracesRays() ? kTracingWidth : kTileWidth;
  const Primitive* primitives = run.job->primitives.data();
  auto member = [&](uint32_t i) -> const Primitive& { return primitives[run.members ? run.members[i] : i]; };
  for (uint32_t i = 0; i < run.count; ++i) {
    prefetch(member(std::min(i + kLookAhead, run.count - 1)));
    const Primitive& primitive = member(i);
    for (Box rest = intersect(primitive.bounds, tile); !isEmpty(rest);) {
      Box strip = rest;
      strip.right = std::min(rest.right, (rest.left & ~1) + width);
      rest.left = strip.right;
      quadCount_ = kernels_.cover(plan.coverage, primitive, strip, quads_ + quadCount_) - quads_;
      if (quadCount_ >= 2 * kBatches) RL_TRY(drainQuads());
    }
  }
  return {};
}

Status Painter::drainQuads() {
  const FragmentPlan& plan = draw_->fragments;
  // If no test can drop them first, batches are made in the block itself.
  const bool isDirect = plan.shader && !plan.earlyTests && !plan.isPerSample;
  abi::FragmentBatch batches[kBatches];
  uint32_t live[kBatches];
  for (std::span<const Quad> quads(quads_, std::exchange(quadCount_, 0)); !quads.empty();) {
    uint32_t first = isDirect ? block_.count : 0;
    uint32_t count = std::min<uint32_t>(quads.size() / 2, kBatches - first);
    Fragments fragments = isDirect ? pair(quads.data(), count, block_.batches + first, live_ + first)
                                   : pair(quads.data(), count, batches, live);
    quads = quads.subspan(2 * count);
    if (plan.earlyTests) kernels_.test(*plan.earlyTests, fragments, nullptr);
    if (!plan.countsLate) countPassed(fragments);
    if (isDirect) {
      block_.count += count;
      if (block_.count == kBatches) RL_TRY(shade());
    } else if (plan.shader) {
      RL_TRY(plan.isPerSample ? queueSamples(fragments) : queue(fragments));
    }
  }
  return {};
}

Fragments Painter::pair(const Quad* quads, uint32_t count, abi::FragmentBatch* batches,
                        uint32_t* live) const {
  kernels_.pair(quads, count, batches, live);
  return {batches, live, count, isRagged_};
}

// A fragment that has a sample left sees its coverage from before the tests.
Status Painter::queue(const Fragments& fragments) {
  uint32_t count = block_.count;
  for (uint32_t i = 0; i < fragments.count; ++i) {
    uint32_t live = fragments.live[i];
    block_.batches[count] = fragments.batches[i];
    block_.batches[count].coverage = fragments.batches[i].coverage & lanesOf(live) * abi::kEverySample;
    live_[count] = live;
    count += live != 0;
    if (count < kBatches) continue;
    block_.count = std::exchange(count, 0);
    RL_TRY(shade());
  }
  block_.count = count;
  return {};
}

Status Painter::queueSamples(const Fragments& fragments) {
  for (uint32_t i = 0; i < fragments.count; ++i) {
    for (uint32_t sample = 0; sample < abi::kSampleCount; ++sample) {
      abi::FragmentBatch& batch = block_.batches[block_.count];
      batch = fragments.batches[i];
      batch.sample = sample;
      batch.coverage = fragments.live[i] & 0xffu << abi::kBatchLanes * sample;
      live_[block_.count] = batch.coverage;
      block_.count += batch.coverage != 0;
      if (block_.count == kBatches) RL_TRY(shade());
    }
  }
  return {};
}

Status Painter::shade() {
  const FragmentPlan& plan = draw_->fragments;
  const Fragments fragments{block_.batches, live_, block_.count, isRagged_};
  if (draw_->counters)
    for (uint32_t i = 0; i < fragments.count; ++i) invocations_ += std::popcount(lanesOf(live_[i]));
  RL_TRY(runner_.run(*plan.shader, block_));
  block_.count = 0;

  abi::Row* outputs = block_.outputs;
  if (plan.writesSampleMask)
    kernels_.applySampleMask(outputs[abi::kSampleMaskOutput], block_.samples, fragments);
  if (plan.alphaToCoverage) kernels_.applyAlpha(outputs[kCoverageAlpha], block_.samples, fragments);
  fill(outputs, plan.opaqueRows);
  if (plan.lateTests)
    kernels_.test(*plan.lateTests, fragments, plan.writesDepth ? &outputs[abi::kDepthOutput] : nullptr);
  if (plan.countsLate) countPassed(fragments);
  for (const ColorTarget& target : plan.colors) kernels_.merge(target, fragments, outputs);
  return {};
}

Status Painter::end() {
  if (!draw_) return {};
  RL_TRY(drainQuads());
  if (block_.count != 0) RL_TRY(shade());
  if (draw::Counters* counters = draw_->counters) {
    addTo(counters->passedSamples, passedSamples_);
    addTo(counters->fragmentInvocations, invocations_);
  }
  return {};
}

void Painter::countPassed(const Fragments& fragments) {
  if (!draw_->counters) return;
  for (uint32_t i = 0; i < fragments.count; ++i) passedSamples_ += std::popcount(fragments.live[i]);
}

}  // namespace rl::raster

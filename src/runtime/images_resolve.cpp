// Resolves of multisampled images.
#include <algorithm>

#include "device/device.h"
#include "device/host_transfers.h"
#include "runtime/images.h"
#include "shaderlib/formats.h"
#include "shaderlib/texel.h"
#include "shaderlib/wide/routines.h"

namespace rl {
namespace {

using shaderlib::Resolve;

constexpr uint32_t kRowsInTask = 32;

// Depths and stencil values have the order of their bits, so comparing those loses nothing.
uint32_t integerFormatOfSize(uint32_t size) {
  return size == 1 ? shaderlib::kR8Uint : size == 2 ? shaderlib::kR16Uint : shaderlib::kR32Uint;
}

// All but the place of a row.
Result<Resolve> plan(const DeviceImage& source, ResolveMode mode) {
  uint32_t format = source.layout.format;
  if (mode != ResolveMode::Average) {
    const FormatInfo info = *formatInfo(format);
    if (!info.depth && !info.stencil) return invalidInput("colours have no least or greatest sample");
    format = integerFormatOfSize(info.texelSize);
  }
  return Resolve{.kind = RL_TRY(describeImage(source.layout, source.address, {.format = format})).kind,
                 .mode = mode == ResolveMode::Min   ? Resolve::kMin
                         : mode == ResolveMode::Max ? Resolve::kMax
                                                    : Resolve::kAverage,
                 .samplePitch = source.layout.samplePitch()};
}

// Takes the place of the copy of the first sample, so that regions are checked and located as a copy's are.
class Combiner : public HostTransfers {
 public:
  Combiner(const Resolve& plan, uint32_t texelSize, WorkerPool& workers)
      : plan_(plan), texelSize_(texelSize), workers_(workers) {}

  Status copyRows(const Rows& to, const Rows& from, const RowCounts& counts) override {
    const uint32_t bands = (counts.rows + kRowsInTask - 1) / kRowsInTask;
    workers_.forEach(size_t{bands} * counts.planes, [&](size_t task) {
      const uint32_t plane = task / bands, first = task % bands * kRowsInTask;
      Resolve row = plan_;
      row.count = counts.rowSize / texelSize_;
      for (uint32_t y = first; y < std::min(counts.rows, first + kRowsInTask); ++y) {
        row.source = reinterpret_cast<const uint8_t*>(from.at(plane, y));
        row.target = reinterpret_cast<uint8_t*>(to.at(plane, y));
        shaderlib::wideRoutines().resolveRow(row);
      }
    });
    return {};
  }

 private:
  Resolve plan_;
  uint32_t texelSize_;
  WorkerPool& workers_;
};

}  // namespace

Status resolveImage(Device& device, const DeviceImage& source, const ImageRegion& from,
                    const DeviceImage& target, const ImageRegion& to, ResolveMode mode) {
  if (source.layout.samples == 1 || target.layout.samples != 1)
    return invalidInput("a resolve needs a source of several samples and a target of one");
  const std::optional<FormatInfo> info = formatInfo(source.layout.format);
  if (!info || info->texelSize != source.layout.texelSize || info->texelSize != target.layout.texelSize)
    return invalidInput("the two images of a resolve differ in their format");
  if (mode == ResolveMode::SampleZero || device.discrete() ||
      (mode == ResolveMode::Average && shaderlib::isInteger(info->encoding)))
    return copyImage(device.transfers(), source.sample(0), from, target, to);
  RL_TRY(device.finish());
  Combiner combiner(RL_TRY(plan(source, mode)), info->texelSize, device.workers());
  return copyImage(combiner, source.sample(0), from, target, to);
}

}  // namespace rl

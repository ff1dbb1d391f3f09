// Blits, which the host's processors do for every device.
#include <algorithm>
#include <cmath>

#include "device/device.h"
#include "device/host_transfers.h"
#include "runtime/images.h"
#include "shaderlib/wide/routines.h"

namespace rl {
namespace {

constexpr uint32_t kRowsInTask = 32;

ImageRegion boundsOf(const BlitRegion& blit) {
  ImageRegion region{blit.level, blit.firstLayer, blit.layers};
  for (int axis = 0; axis < 3; ++axis) {
    auto [low, high] = std::minmax(blit.corners[0][axis], blit.corners[1][axis]);
    region.offset[axis] = low;
    region.extent[axis] = int64_t{high} - low;
  }
  return region;
}

ImageOffset diagonalOf(const BlitRegion& blit) {
  const auto& [first, second] = blit.corners;
  return {second[0] - first[0], second[1] - first[1], second[2] - first[2]};
}

bool isCopy(const ImageLayout& source, const BlitRegion& from, const ImageLayout& target,
            const BlitRegion& to) {
  return source.format == target.format && diagonalOf(from) == diagonalOf(to);
}

// Gives the number of layers.
Result<uint32_t> check(const ImageLayout& source, const BlitRegion& from, const ImageLayout& target,
                       const BlitRegion& to) {
  if (target.blockSide > 1) return invalidInput("a blit cannot write to a compressed image");
  uint32_t layers = RL_TRY(source.resolve(boundsOf(from))).layers;
  if (layers != RL_TRY(target.resolve(boundsOf(to))).layers)
    return invalidInput("the two regions of a blit differ in their layers");
  return layers;
}

// All but the images.
shaderlib::Blit plan(const BlitRegion& from, const BlitRegion& to, Filter filter) {
  shaderlib::Blit blit{};
  ImageRegion bounds = boundsOf(to);
  for (int axis = 0; axis < 3; ++axis) {
    double step = double(diagonalOf(from)[axis]) / diagonalOf(to)[axis];
    double start = from.corners[0][axis] + (bounds.offset[axis] + 0.5 - to.corners[0][axis]) * step;
    blit.axes[axis] = {uint32_t(bounds.offset[axis]), bounds.extent[axis], start, step};
    // With no scaling, a linear filter has no effect.
    blit.isLinear |= filter == Filter::Linear && std::abs(step) != 1;
  }
  return blit;
}

Result<abi::ImageDescriptor> describeLayer(const HostImage& image, const BlitRegion& region, uint32_t layer) {
  return describeImage(image.layout, hostAddress(image.memory),
                       {.shape = abi::k3D, .range = {region.level, 1, region.firstLayer + layer, 1}});
}

void perform(const shaderlib::Blit& blit, WorkerPool* workers) {
  uint32_t rows = blit.axes[1].count, bands = (rows + kRowsInTask - 1) / kRowsInTask;
  auto work = [&](size_t task) {
    uint32_t first = task % bands * kRowsInTask;
    shaderlib::wideRoutines().blitRows(blit, first, std::min(rows - first, kRowsInTask), task / bands);
  };
  size_t tasks = size_t{bands} * blit.axes[2].count;
  if (workers) return workers->forEach(tasks, work);
  for (size_t task = 0; task < tasks; ++task) work(task);
}

// The host's copy of one level of one layer of a discrete device's image.
struct Staged {
  HostImage image() { return {layout, bytes.data()}; }

  ImageLayout layout;
  uint64_t address;
  std::vector<std::byte> bytes;
};

Result<Staged> download(Transfers& transfers, const DeviceImage& image, const BlitRegion& region,
                        uint32_t layer) {
  LevelLayout level = image.layout.level(region.level);
  Staged staged{RL_TRY(layOutImage(image.layout.format, level.extent)),
                image.address + (region.firstLayer + layer) * image.layout.layerPitch + level.offset,
                std::vector<std::byte>(level.size)};
  RL_TRY(transfers.download(staged.bytes, staged.address));
  return staged;
}

}  // namespace

Status blitImage(const HostImage& source, const BlitRegion& from, const HostImage& target,
                 const BlitRegion& to, Filter filter, WorkerPool* workers) {
  uint32_t layers = RL_TRY(check(source.layout, from, target.layout, to));
  if (isCopy(source.layout, from, target.layout, to)) {
    HostTransfers transfers;
    return copyImage(transfers, {source.layout, hostAddress(source.memory)}, boundsOf(from),
                     {target.layout, hostAddress(target.memory)}, boundsOf(to));
  }
  shaderlib::Blit blit = plan(from, to, filter);
  for (uint32_t layer = 0; layer < layers; ++layer) {
    blit.source = RL_TRY(describeLayer(source, from, layer));
    blit.target = RL_TRY(describeLayer(target, to, layer));
    perform(blit, workers);
  }
  return {};
}

Status blitImage(Device& device, const DeviceImage& source, const BlitRegion& from, const DeviceImage& target,
                 const BlitRegion& to, Filter filter) {
  if (!device.discrete()) {
    RL_TRY(device.finish());
    return blitImage({source.layout, hostPointer(source.address)}, from,
                     {target.layout, hostPointer(target.address)}, to, filter, &device.workers());
  }
  Transfers& transfers = device.transfers();
  uint32_t layers = RL_TRY(check(source.layout, from, target.layout, to));
  if (isCopy(source.layout, from, target.layout, to))
    return copyImage(transfers, source, boundsOf(from), target, boundsOf(to));
  for (uint32_t layer = 0; layer < layers; ++layer) {
    Staged read = RL_TRY(download(transfers, source, from, layer)),
           written = RL_TRY(download(transfers, target, to, layer));
    RL_TRY(blitImage(read.image(), {.corners = from.corners}, written.image(), {.corners = to.corners},
                     filter, &device.workers()));
    RL_TRY(transfers.upload(written.address, written.bytes));
  }
  return {};
}

}  // namespace rl

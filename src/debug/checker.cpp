#include "debug/checker.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <bit>
#include <cmath>

#include "abi/check_marks.h"
#include "abi/graphics.h"
#include "debug/wording.h"
#include "device/ray_rules.h"
#include "shaderlib/formats.h"

using llvm::formatv;

namespace rl::debug {
namespace {

using abi::Event;
using abi::Verdict;

template <size_t Count>
std::array<float, Count> floatsAt(const HostCall& call, size_t first) {
  std::array<float, Count> floats;
  for (size_t i = 0; i < Count; ++i) floats[i] = call.floatAt(first + i);
  return floats;
}

abi::Ray rayAt(const HostCall& call, size_t first) {
  return std::bit_cast<abi::Ray>(floatsAt<8>(call, first));
}

const abi::Link* innermostLinkOf(const void* invocation) {
  if (!invocation) return nullptr;
  return *reinterpret_cast<const abi::Link* const*>(static_cast<const char*>(invocation) +
                                                    abi::kInnermostLink);
}

const abi::Link* chainOf(const HostCall& call) {
  return call.site.stage == Stage::RayGeneration ? nullptr : innermostLinkOf(call.invocation);
}

bool isFinite(const float (&vector)[3]) {
  return std::isfinite(vector[0]) && std::isfinite(vector[1]) && std::isfinite(vector[2]);
}

// Those of the ray flags that exclude one another, or 0.
uint32_t clashingFlags(uint32_t flags) {
  for (uint32_t set : abi::kExclusiveFlags)
    if (std::popcount(flags & set) > 1) return flags & set;
  return 0;
}

const char* nameOfAccess(bool isForWriting) { return isForWriting ? "a write" : "a read"; }

// The values that follow those of the descriptor.
std::span<const uint64_t> accessOf(const HostCall& call) { return call.values.subspan(3); }

std::string describeOutsideBuffer(const HostCall& call) {
  const std::span<const uint64_t> access = accessOf(call);
  return formatv("{0} of {1} bytes at offset {2} is outside the buffer of {3}, which has {4} bytes",
                 nameOfAccess(access[0]), access[2], access[1], textOf(call.site), access[3]);
}

std::string describeOutsideImage(const HostCall& call) {
  const std::span<const uint64_t> access = accessOf(call);
  const uint64_t level = access[2], levels = access[3];
  if (level >= levels)
    return formatv("a read of level {0} is outside the image of {1}, whose last level is {2}", int32_t(level),
                   textOf(call.site), levels - 1);
  std::vector<std::string> texel, sides;
  for (size_t axis = 4; axis < access.size(); axis += 2) {
    texel.push_back(std::to_string(int32_t(access[axis])));
    sides.push_back(std::to_string(access[axis + 1]));
  }
  return formatv("{0} of texel ({1}) is outside the image of {2}, whose size is {3}{4}",
                 nameOfAccess(access[0]), llvm::join(texel, ", "), textOf(call.site),
                 llvm::join(sides, " x "), level ? " at level " + std::to_string(level) : "");
}

std::string describeQueryOrder(const HostCall& call) {
  const uint64_t phase = call.values[0];
  const char* state = phase == abi::kInitialised  ? "the query has not proceeded yet"
                      : phase == abi::kAtTriangle ? "the candidate is a triangle"
                      : phase == abi::kAtBox      ? "the candidate is a box"
                                                  : "the query has finished, and has no candidate";
  if (call.values.size() > 1)
    state = call.values[1] ? "the committed hit is procedural" : "nothing is committed";
  if (phase == abi::kUninitialised) state = "the query is not initialised";
  return formatv("{0}, but {1}", textOf(call.site), state);
}

// Whether a channel that the format keeps as a real number is given a NaN.
bool keepsNan(const abi::ImageDescriptor& image, const std::array<float, 4>& texel) {
  const abi::TexelLayout& layout = shaderlib::formatOf(image.kind).layout;
  if (layout.encoding == abi::Encoding::Uint || layout.encoding == abi::Encoding::Sint) return false;
  for (size_t channel = 0; channel < texel.size(); ++channel)
    if (layout.bits[channel] && std::isnan(texel[channel])) return true;
  return false;
}

std::string describePartialBarrier(const HostCall& call) {
  if (call.values[0] == call.values[1]) return "other invocations of the workgroup wait at another barrier";
  return formatv("only {0} of the workgroup's {1} invocations reach a barrier", call.values[0],
                 call.values[1]);
}

}  // namespace

void Checker::report(const char* kind, const HostCall& call, Message message) {
  // With a limit of 0 every loop is cut short, and what follows means nothing.
  if (call.isOfHelper() || (!host_.stepLimit && call.site.event != Event::StepLimit)) return;
  findings_.add(kind, call.site, call.id, chainOf(call), message);
}

uint64_t Checker::hear(const HostCall& call) {
  switch (call.site.event) {
    case Event::Trace:
      return uint64_t(trace(call));
    case Event::Entered:
      return enter(call);
    case Event::Query:
      return uint64_t(judgeRay(call, 0));
    case Event::DeviceAddress:
      return isLive(call);
    case Event::StoredNan:
      return mayStore(call);
    default:
      reportFound(call);
      return 0;
  }
}

// --- Rays.

std::string Checker::describeNans(std::span<const float> values) {
  if (std::ranges::none_of(values, [](float value) { return std::isnan(value); })) return "";
  for (float value : values)
    if (std::string origin = session_.originOf(value); !origin.empty())
      return "; the NaN was made by " + origin;
  return "; the NaN was a constant, or came from memory";
}

bool Checker::isSound(const HostCall& call, const abi::Ray& ray) {
  const bool hasOrigin = isFinite(ray.origin), isLine = hasOrigin && isFinite(ray.direction);
  if (!isLine)
    report("bad-ray", call, [&] {
      const auto& vector = hasOrigin ? ray.direction : ray.origin;
      return formatv("the ray's {0} is {1}{2}", hasOrigin ? "direction" : "origin", describeVector(vector),
                     describeNans(vector))
          .str();
    });
  const bool isInterval = 0 <= ray.tMin && ray.tMin <= ray.tMax;
  if (!isInterval)
    report("bad-interval", call, [&] {
      return formatv("tMin is {0} and tMax is {1}, but 0 <= tMin <= tMax must hold{2}",
                     describeNumber(ray.tMin), describeNumber(ray.tMax), describeNans({{ray.tMin, ray.tMax}}))
          .str();
    });
  return isLine && isInterval;
}

bool Checker::isSound(const HostCall& call, uint64_t structure) {
  if (structure <= abi::kNullOnPurpose) return false;
  auto [fault, isNew] = structureFaults_.try_emplace(structure);
  if (isNew) fault->second = session_.objects().faultOfScene(structure);
  if (fault->second.empty()) {
    host_.soundStructures[call.values[1]] = structure;
    return true;
  }
  report("bad-structure", call,
         [&] { return formatv("the acceleration structure at {0:x} {1}", structure, fault->second).str(); });
  return false;
}

Verdict Checker::judgeRay(const HostCall& call, uint32_t pipelineFlags) {
  const uint32_t flags = call.values[2];
  const uint32_t clashing = clashingFlags(flags | pipelineFlags);
  if (clashing)
    report("bad-ray-flags", call, [&] {
      return formatv("the flags {0:x}{1} have {2}, which exclude each other", flags,
                     clashing & ~flags ? " and the pipeline's" : "",
                     llvm::join(namesOfFlags(clashing), " and "))
          .str();
    });
  const bool isRay = isSound(call, rayAt(call, 3));
  return isSound(call, call.values[0]) && isRay && !clashing ? Verdict::Proceed : Verdict::Miss;
}

Verdict Checker::trace(const HostCall& call) {
  Verdict verdict = judgeRay(call, globals_.skipFlags);
  if (uint32_t depth = static_cast<const abi::Invocation*>(call.invocation)->depth;
      depth >= globals_.maxRecursionDepth) {
    report("recursion-depth", call, [&] {
      return formatv("this trace is at depth {0}, but the pipeline declares a recursion depth of {1}",
                     depth + 1, globals_.maxRecursionDepth)
          .str();
    });
    verdict = Verdict::Skip;
  }
  if (verdict != Verdict::Proceed) spoil(call);
  return verdict;
}

// The signatures differ, perhaps only because one shader's fields are unknown.
bool Checker::enter(const HostCall& call) {
  const abi::Link& caller = *chainOf(call);
  const PayloadType passed{caller.payloadSize, textOf(*caller.site)},
      taken{uint32_t(call.values[0]), textOf(call.site)};
  if (passed.fields.empty() != taken.fields.empty() && passed.size == taken.size) return true;
  report("payload-type", call, [&] {
    return formatv("the shader takes {0} of {1}, but its caller passes {2}",
                   call.site.stage == Stage::Callable ? "callable data" : "a payload", describe(taken),
                   describe(passed))
        .str();
  });
  spoil(call);
  // The shadow is as large as the payload with its padding.
  return call.values[1] <= caller.shadowDistance;
}

void Checker::noteFault(const abi::Fault& fault, const void* invocation) {
  using enum abi::Fault::Kind;
  const bool isInTable = abi::RecordTable(abi::tableOf(globals_, fault.stage)).holds(fault.record);
  const char* kind = fault.kind == FullStack ? "full-stack"
                     : isInTable             ? "bad-handle"
                                             : "record-outside-table";
  const LaunchId id{fault.id[0], fault.id[1], fault.id[2]};
  spoiled_[invocation] = id;
  auto message = [&] { return rl::describe(fault, globals_); };
  if (const abi::Link* link = innermostLinkOf(invocation))
    findings_.add(kind, *link->site, id, link->outer, message);
  else
    findings_.add(kind, {.stage = Stage::RayGeneration}, id, nullptr, message);
}

// --- Memory.

bool Checker::isLive(const HostCall& call) {
  if (!buffers_) buffers_ = session_.objects().buffers();
  const MemoryRange access{call.values[0], call.values[1]};
  if (std::optional<MemoryRange> buffer = buffers_->find(access)) {
    host_.liveRanges[call.values[3]] = {buffer->address, buffer->size};
    return true;
  }
  report("bad-address", call, [&] {
    std::string text = formatv("{0} of {1} bytes at {2:x} is in no live buffer", nameOfAccess(call.values[2]),
                               access.size, access.address);
    constexpr uint64_t kNear = 1 << 20;
    std::optional<MemoryRange> near = buffers_->before(access.address);
    if (near && access.address - near->address < near->size + kNear)
      text += formatv("; it is {0} bytes after the start of one that has {1}", access.address - near->address,
                      near->size);
    return text;
  });
  return false;
}

void Checker::reportResource(const HostCall& call) {
  const uint64_t index = call.values[0], count = call.values[1], content = call.values[2];
  const std::string_view binding = textOf(call.site);
  if (index >= count)
    return report("outside-descriptor-array", call, [&] {
      return formatv("the index is {0}, but {1} has {2} descriptors", int32_t(index), binding, count).str();
    });
  if (!content)
    return report("unwritten-descriptor", call,
                  [&] { return formatv("descriptor {0} of {1} was never written", index, binding).str(); });
  if (content == abi::kDestroyed)
    return report("destroyed-resource", call, [&] {
      return formatv(
                 "descriptor {0} of {1} names a buffer, an image or a view that was destroyed, or whose "
                 "memory was freed",
                 index, binding)
          .str();
    });
  if (content == abi::kNullOnPurpose) return;
  if (call.site.event == Event::OutsideBuffer)
    report("outside-buffer", call, [&] { return describeOutsideBuffer(call); });
  else if (!accessOf(call)[1])
    report("outside-image", call, [&] { return describeOutsideImage(call); });
}

bool Checker::mayStore(const HostCall& call) {
  const std::array texel = floatsAt<4>(call, 4);
  if (!keepsNan(*reinterpret_cast<const abi::ImageDescriptor*>(call.values[0]), texel)) return true;
  report("stored-nan", call, [&] {
    return formatv("{0} is stored to texel ({1}, {2}, {3}) of {4}{5}", describeVector(texel),
                   int32_t(call.values[1]), int32_t(call.values[2]), int32_t(call.values[3]),
                   textOf(call.site), describeNans(texel))
        .str();
  });
  return false;
}

// --- What generated code has found.

void Checker::passStepLimit(const HostCall& call) {
  if (!call.values[0]) return;
  report("step-limit", call, [&] {
    return formatv("the shader is still in this loop after {0} steps, and ends here", call.values[0]).str();
  });
  spoil(call);
  session_.noteEndless();
  host_.stepLimit = session_.stepLimit();
}

void Checker::reportFound(const HostCall& call) {
  const std::span<const uint64_t> values = call.values;
  switch (call.site.event) {
    case Event::BadDescriptor:
    case Event::OutsideBuffer:
    case Event::OutsideImage:
      return reportResource(call);
    case Event::OutsideArray:
      return report("outside-array", call, [&] {
        return formatv("the index is {0}, but the array has {1} elements", int64_t(values[0]), values[1])
            .str();
      });
    case Event::UnwrittenPayload:
      if (auto last = spoiled_.find(call.invocation); last != spoiled_.end() && last->second == call.id)
        return;
      return report("unwritten-payload", call,
                    [&] { return std::string(textOf(call.site)) + " is read before anything wrote it"; });
    case Event::QueryOrder:
      return report("query-order", call, [&] { return describeQueryOrder(call); });
    case Event::OutputNan:
      return report("stored-nan", call, [&] {
        return formatv("a NaN is written to component {0} of colour attachment {1}{2}", values[0] % 4,
                       values[0] / 4 % abi::kColorAttachments, describeNans({{call.floatAt(1)}}))
            .str();
      });
    case Event::PartialBarrier:
      if (session_.hasMetEndless()) return;  // those that were ended never arrive
      return report("partial-barrier", call, [&] { return describePartialBarrier(call); });
    case Event::StepLimit:
      return passStepLimit(call);
    default:
      return;
  }
}

}  // namespace rl::debug

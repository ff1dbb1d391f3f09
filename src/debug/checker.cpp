#include "debug/checker.h"

#include <llvm/Support/FormatVariadic.h>

#include <cmath>

#include "debug/rules.h"
#include "device/ray_rules.h"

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

bool isFinite(const float (&vector)[3]) {
  return std::isfinite(vector[0]) && std::isfinite(vector[1]) && std::isfinite(vector[2]);
}

std::string describeTexel(const HostCall& call) {
  return formatv("({0}, {1}, {2})", int32_t(call.values[0]), int32_t(call.values[1]),
                 int32_t(call.values[2]));
}

std::string describeOutsideImage(const HostCall& call) {
  std::span<const uint64_t> v = call.values;
  if (v[3] >= v[7])
    return formatv("{0} level {1}, but the image has {2}", textOf(call.site), int32_t(v[3]), v[7]);
  return formatv("{0} texel {1}{2}, but its size is {3} x {4} x {5}", textOf(call.site), describeTexel(call),
                 v[3] ? formatv(" of level {0}", v[3]).str() : "", v[4], v[5], v[6]);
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
  findings_.add(kind, call.site, call.id, chainOf(call.invocation), message);
}

void Checker::report(const char* kind, const HostCall& call) {
  report(kind, call, [&] { return std::string(textOf(call.site)); });
}

uint64_t Checker::hear(const HostCall& call) {
  switch (call.site.event) {
    case Event::Trace:
      return uint64_t(trace(call));
    case Event::Call:
      chainOf(call.invocation).push_back({&call.site, uint32_t(call.values[0]), uint32_t(call.values[1])});
      return 0;
    case Event::Returned:
      chainOf(call.invocation).pop_back();
      return 0;
    case Event::Entered:
      return enter(call);
    case Event::Query:
      return uint64_t(judgeRay(call, 0, 0));
    case Event::DeviceAddress:
      return isLive(call);
    default:
      reportFound(call);
      return 0;
  }
}

// --- Rays.

std::string Checker::describeNans(std::span<const float> values) {
  for (float value : values)
    if (std::string origin = session_.describeOriginOf(value); !origin.empty())
      return "; a NaN" + origin.substr(1);
  return "";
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
  if (fault->second.empty()) return true;
  report("bad-structure", call,
         [&] { return formatv("the acceleration structure at {0:x} {1}", structure, fault->second).str(); });
  return false;
}

// The values from `first` on are the structure, the flags and the ray.
Verdict Checker::judgeRay(const HostCall& call, size_t first, uint32_t pipelineFlags) {
  const uint32_t flags = call.values[first + 1];
  const uint32_t clashing = clashingFlags(flags | pipelineFlags);
  if (clashing)
    report("bad-ray-flags", call, [&] {
      return formatv("the flags {0:x}{1} have {2}, which exclude each other", flags,
                     clashing & ~flags ? " and the pipeline's" : "", nameFlags(clashing))
          .str();
    });
  const bool isRay = isSound(call, rayAt(call, first + 2));
  return isSound(call, call.values[first]) && isRay && !clashing ? Verdict::Proceed : Verdict::Miss;
}

Verdict Checker::trace(const HostCall& call) {
  const Verdict verdict = judgeRay(call, 2, globals_.skipFlags);
  if (verdict != Verdict::Proceed) spoil(call);
  Chain& chain = chainOf(call.invocation);
  // A callable shader cannot trace, so the chain holds only traces.
  if (chain.size() >= globals_.maxRecursionDepth) {
    report("recursion-depth", call, [&] {
      return formatv("this trace is at depth {0}, but the pipeline declares a recursion depth of {1}",
                     chain.size() + 1, globals_.maxRecursionDepth)
          .str();
    });
    spoil(call);
    return Verdict::Skip;
  }
  chain.push_back({&call.site, uint32_t(call.values[0]), uint32_t(call.values[1]), rayAt(call, 4)});
  return verdict;
}

uint64_t Checker::enter(const HostCall& call) {
  const Link caller = chainOf(call.invocation).back();
  const PayloadType passed{caller.payloadSize, textOf(*caller.site)},
      taken{uint32_t(call.values[0]), textOf(call.site)};
  auto [matches, isNew] = typesMatch_.try_emplace({caller.site, &call.site});
  if (isNew) matches->second = typesMatch(passed, taken);
  if (!matches->second)
    report("payload-type", call, [&] {
      return formatv("the shader takes {0} of {1}, but its caller passes {2}",
                     call.site.stage == Stage::Callable ? "callable data" : "a payload", describe(taken),
                     describe(passed))
          .str();
    });
  if (!matches->second) spoil(call);
  // The shadow is as large as the payload with its padding.
  return call.values[1] <= caller.shadowDistance ? caller.shadowDistance : 0;
}

void Checker::noteFault(const abi::Fault& fault, const void* invocation) {
  using enum abi::Fault::Kind;
  const bool isInTable = abi::RecordTable(abi::tableOf(globals_, fault.stage)).holds(fault.record);
  const char* kind = fault.kind == FullStack ? "full-stack"
                     : isInTable             ? "bad-handle"
                                             : "record-outside-table";
  const LaunchId id{fault.id[0], fault.id[1], fault.id[2]};
  invocations_[invocation].spoiled = id;
  auto message = [&] { return rl::describe(fault, globals_); };
  if (std::span<const Link> chain = chainOf(invocation); !chain.empty())
    findings_.add(kind, *chain.back().site, id, chain.first(chain.size() - 1), message);
  else
    findings_.add(kind, {.stage = Stage::RayGeneration}, id, {}, message);
}

// --- Memory.

bool Checker::isLive(const HostCall& call) {
  if (!buffers_) buffers_ = session_.objects().buffers();
  const MemoryRange access{call.values[0], call.values[1]};
  if (std::optional<MemoryRange> buffer = buffers_->find(access)) {
    host_.liveRanges[call.values[2]] = {buffer->address, buffer->size};
    return true;
  }
  report("bad-address", call, [&] {
    std::string text = formatv("{0} {1} bytes at {2:x}, which is in no live buffer", textOf(call.site),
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
  const std::string_view text = textOf(call.site);
  const std::span<const uint64_t> values = call.values;
  switch (call.site.event) {
    case Event::OutsideBuffer:
      return report("outside-buffer", call, [&] {
        return formatv("{0} {1} bytes at offset {2}, but its size is {3}", text, values[1], values[0],
                       values[2])
            .str();
      });
    case Event::OutsideImage:
      return report("outside-image", call, [&] { return describeOutsideImage(call); });
    case Event::OutsideArray:
    case Event::OutsideDescriptorArray:
      return report(
          call.site.event == Event::OutsideArray ? "outside-array" : "outside-descriptor-array", call, [&] {
            return formatv("the index is {0}, but {1} has {2} elements", int64_t(values[0]), text, values[1])
                .str();
          });
    case Event::UnwrittenDescriptor:
      return report("unwritten-descriptor", call,
                    [&] { return formatv("element {0} of {1} was never written", values[0], text).str(); });
    case Event::UnwrittenPayload:
      if (invocations_[call.invocation].spoiled == call.id) return;
      return report("unwritten-payload", call);
    case Event::QueryOrder:
      return report("query-order", call);
    case Event::StoredNan:
      return report("stored-nan", call, [&] {
        const std::array texel = floatsAt<4>(call, 3);
        const std::string origin = describeNans(texel);
        return formatv("{0} is stored to texel {1} of {2}{3}", describeVector(texel), describeTexel(call),
                       text,
                       origin.empty() ? "; the NaN came from a constant, from memory or from a conversion"
                                      : origin)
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

#include "runtime/opencl/kernels.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "frontend/opencl/launch.h"
#include "frontend/opencl/printing.h"
#include "frontend/opencl/raytracing/failure.h"
#include "frontend/opencl/reader.h"
#include "ir/print_buffer.h"
#include "support/align.h"

namespace rl {
namespace {

using opencl::Extent;
using opencl::Kernel;

// IDs are computed in 32 bits, those of a partial work-group's absent work-items too.
constexpr uint32_t kMaxGlobalSize = 1u << 31;
constexpr uint32_t kDefaultGroupVolume = 64;
constexpr uint32_t kWidestVector = 16;

Result<ShaderInterface> readKernel(const ShaderSource& source, llvm::Module& into) {
  return opencl::read(source.code, source.entryPoint, source.specialization, into);
}

std::string textOf(const Extent& extent) {
  return std::to_string(extent[0]) + "x" + std::to_string(extent[1]) + "x" + std::to_string(extent[2]);
}

bool isValidGroup(const Extent& group) {
  return std::ranges::max(group) <= kMaxWorkgroupInvocations && std::ranges::min(group) > 0 &&
         group[0] * group[1] * group[2] <= kMaxWorkgroupInvocations;
}

// Rows are whole vectors. A kernel that cooperates may count on full work-groups whose sizes are powers of
// two.
Extent defaultGroup(const Kernel& kernel, const Extent& global) {
  Extent group{};
  uint32_t room = kDefaultGroupVolume;
  for (size_t axis = 0; axis < group.size(); ++axis) {
    uint32_t size = std::max(global[axis], 1u);
    uint32_t fits = kernel.cooperates ? 1u << std::countr_zero(size) : std::bit_ceil(size);
    group[axis] = std::min({fits, room, axis == 0 && global[1] > 1 ? kWidestVector : room});
    room /= group[axis];
  }
  return group;
}

bool divides(const Extent& group, const Extent& global) {
  return std::ranges::equal(group, global, [](uint32_t part, uint32_t whole) { return whole % part == 0; });
}

// The same size with a work-group, and with every axis valid.
Result<WorkSize> complete(const Kernel& kernel, WorkSize size) {
  if (size.dimensions < 1 || size.dimensions > 3) return invalidInput("a launch has 1 to 3 dimensions");
  for (size_t axis = size.dimensions; axis < size.global.size(); ++axis) {
    size.global[axis] = 1;
    size.offset[axis] = 0;
    if (size.group) (*size.group)[axis] = 1;
  }
  if (std::ranges::max(size.global) > kMaxGlobalSize)
    return invalidInput("a launch is limited to ", kMaxGlobalSize, " work-items along each axis");
  if (kernel.requiredGroupSize && size.group && size.group != kernel.requiredGroupSize)
    return invalidInput("kernel ", kernel.name, " requires work-groups of ",
                        textOf(*kernel.requiredGroupSize), ", not ", textOf(*size.group));
  if (!size.group) size.group = kernel.requiredGroupSize;
  if (const auto& hint = kernel.groupSizeHint;
      !size.group && hint && isValidGroup(*hint) && divides(*hint, size.global))
    size.group = hint;
  if (!size.group) size.group = defaultGroup(kernel, size.global);
  if (!isValidGroup(*size.group))
    return invalidInput("a work-group must have 1 to ", kMaxWorkgroupInvocations, " work-items, not ",
                        textOf(*size.group));
  return size;
}

std::vector<uint32_t> rootWordsOf(const WorkSize& size, const KernelCall& call, const Memory* printBuffer,
                                  const Memory* failure) {
  opencl::LaunchWords header{.printBuffer = printBuffer ? printBuffer->address() : 0,
                             .failure = failure ? failure->address() : 0,
                             .variables = call.variables ? call.variables->address() : 0,
                             .dimensions = size.dimensions};
  std::ranges::copy(size.offset, header.offset);
  std::ranges::copy(size.global, header.globalSize);
  std::vector<uint32_t> words((sizeof header + call.arguments.size()) / sizeof(uint32_t));
  std::memcpy(words.data(), &header, sizeof header);
  std::ranges::copy(call.arguments, std::as_writable_bytes(std::span(words)).begin() + sizeof header);
  return words;
}

Result<std::string> collectOutput(Transfers& transfers, const Memory& buffer, std::string_view strings) {
  const ir::PrintedSlots printed =
      RL_TRY(ir::downloadPrinted([&](std::span<std::byte> bytes, uint64_t offset) {
        return transfers.download(bytes, buffer.address() + offset);
      }));
  std::string text = opencl::formatRecords(printed.slots, strings);
  if (printed.hasLostSome) text += "\n[printf's buffer is full: later output is lost]\n";
  return text;
}

Status checkFailure(Transfers& transfers, const Memory& word) {
  opencl::Failure failure{};
  RL_TRY(transfers.download(std::as_writable_bytes(std::span(&failure, 1)), word.address()));
  return failure == opencl::Failure::None ? Status() : invalidInput(explain(failure));
}

}  // namespace

const Language kOpenCl{"OpenCL C", readKernel};

Result<std::unique_ptr<Memory>> createVariables(Device& device, const opencl::Program& program) {
  const auto& [size, start] = program.variables;
  std::unique_ptr<Memory> memory = RL_TRY(device.allocate(size, MemoryKind::Local));
  if (!start.empty()) RL_TRY(device.transfers().upload(memory->address(), start));
  return memory;
}

Result<Extent> groupSizeOf(const Kernel& kernel, const WorkSize& size) {
  return *RL_TRY(complete(kernel, size)).group;
}

RootSignature rootSignatureOf(const Kernel& kernel) {
  uint32_t words = (sizeof(opencl::LaunchWords) + kernel.argumentSize) / sizeof(uint32_t);
  return {.words = words, .constantWords = words};
}

Result<ShaderSource> sourceOf(const opencl::Program& program, const Kernel& kernel, const KernelCall& call) {
  if (call.arguments.size() != kernel.argumentSize)
    return invalidInput("kernel ", kernel.name, " takes ", kernel.argumentSize, " bytes of arguments, not ",
                        call.arguments.size());
  WorkSize size = RL_TRY(complete(kernel, call.size));
  ShaderSource source{
      .code = program.code, .entryPoint = kernel.name, .name = kernel.name, .language = &kOpenCl};
  for (uint32_t axis = 0; axis < size.global.size(); ++axis) {
    source.specialization[opencl::kGroupSizeId + axis] = (*size.group)[axis];
    source.specialization[opencl::kPartialAxesId] |= size.global[axis] % (*size.group)[axis] ? 1u << axis : 0;
    source.specialization[opencl::kHasOffsetId] |= size.offset[axis] != 0;
  }
  for (uint32_t index = 0; index < kernel.parameters.size(); ++index)
    if (const opencl::Parameter& parameter = kernel.parameters[index];
        parameter.space == opencl::AddressSpace::Local)
      std::memcpy(&source.specialization[opencl::kLocalSizeId + index], &call.arguments[parameter.offset],
                  sizeof(uint64_t));
  return source;
}

Result<ShaderSource> sourceOf(const opencl::Program& program, const Kernel& kernel) {
  std::vector<std::byte> arguments(kernel.argumentSize);
  for (const opencl::Parameter& parameter : kernel.parameters) {
    if (parameter.space != opencl::AddressSpace::Local) continue;
    uint64_t bytes = kDefaultGroupVolume * std::max<uint64_t>(parameter.type.size, 1);
    std::memcpy(&arguments[parameter.offset], &bytes, sizeof bytes);
  }
  Extent global =
      kernel.requiredGroupSize.value_or(kernel.groupSizeHint.value_or(Extent{kDefaultGroupVolume, 1, 1}));
  return sourceOf(program, kernel, {{.dimensions = 3, .global = global}, arguments});
}

Result<const Pipeline*> KernelLauncher::pipelineFor(const ShaderSource& source) {
  std::scoped_lock lock(mutex_);
  std::unique_ptr<Pipeline>& pipeline = pipelines_[source.specialization];
  if (!pipeline) {
    ShaderGroup group{RL_TRY(compileShader(device_, rootSignatureOf(kernel_), source))};
    pipeline = RL_TRY(device_.link({&group, 1}));
  }
  return pipeline.get();
}

Status KernelLauncher::prepare(const KernelCall& call) {
  ShaderSource source = RL_TRY(sourceOf(program_, kernel_, call));
  RL_TRY(pipelineFor(source));
  return {};
}

Result<std::string> KernelLauncher::launch(const KernelCall& call) {
  if (program_.variables.size && !call.variables)
    return invalidInput("the launch has no memory for the program's variables");
  ShaderSource source = RL_TRY(sourceOf(program_, kernel_, call));
  const Pipeline* pipeline = RL_TRY(pipelineFor(source));
  WorkSize size = RL_TRY(complete(kernel_, call.size));
  std::unique_ptr<Memory> printBuffer, failure;
  if (kernel_.mayFail) failure = RL_TRY(device_.allocate(sizeof(opencl::Failure), MemoryKind::Local));
  if (kernel_.prints)
    printBuffer = RL_TRY(device_.allocate(ir::kPrintBufferSlots * sizeof(uint64_t), MemoryKind::Local));

  std::vector<uint32_t> rootWords = rootWordsOf(size, call, printBuffer.get(), failure.get());
  Launch launch{.partBegin = call.groupsBegin, .partEnd = call.groupsEnd, .rootWords = rootWords};
  std::ranges::transform(size.global, *size.group, launch.size.begin(), divideUp<uint32_t>);
  RL_TRY(device_.launch(*pipeline, launch));
  if (failure) RL_TRY(checkFailure(device_.transfers(), *failure));
  if (!printBuffer) return std::string();
  return collectOutput(device_.transfers(), *printBuffer, program_.strings);
}

}  // namespace rl

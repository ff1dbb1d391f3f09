#include "cpu/codegen/describe_shader.h"

#include "ir/checks.h"
#include "ir/continuations.h"
#include "ir/inspection.h"
#include "ir/payloads.h"
#include "ir/shader.h"

using namespace llvm;

namespace rl::cpu {

ShaderLayout describeShader(Module& module) {
  const Function& shader = *ir::shadersOf(module).front();
  ShaderLayout layout{
      .stage = *ir::stageOf(shader),
      .name = shader.getFnAttribute(ir::kName).getValueAsString().str(),
      .workgroupSize = ir::workgroupSizeOf(shader),
      .workgroupMemory = ir::numberOf(shader, ir::kWorkgroupMemorySize),
      .frameSize = uint32_t(alignTo(ir::numberOf(shader, ir::kFrameSize), abi::kFrameAlignment)),
      .keepsSubgroups = shader.hasFnAttribute(ir::kKeepsSubgroups)};
  if (isGraphics(layout.stage)) layout.workgroupSize = {abi::kBlockInvocations, 1, 1};
  layout.nanOrigins = ir::nanOriginsOf(module);
  auto siteAt = [&](size_t site) -> ShaderLayout::Site& {
    layout.sites.resize(std::max(layout.sites.size(), site + 1));
    return layout.sites[site];
  };
  siteAt(0).payloadSize = ir::numberOf(shader, ir::kPayloadReach);
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    for (uint32_t site : ir::sitesOf(function)) siteAt(site).function = layout.functions.size();
    for (ir::LeaveOp* leave : ir::collect<ir::LeaveOp>(function)) {
      if (!leave->site()) continue;
      siteAt(leave->site()).stop = leave->action();
      siteAt(leave->site()).payloadSize = ir::payloadRoomOf(*leave).value_or(UINT32_MAX);
    }
    if (uint32_t number = ir::numberOf(function, ir::kCalleeNumber))
      layout.shortcuts.push_back({siteAt(ir::numberOf(function, ir::kReturnSite)).function, number - 1,
                                  ir::sitesOf(function).front()});
    layout.functions.push_back(function.getName().str());
  }
  return layout;
}

}  // namespace rl::cpu

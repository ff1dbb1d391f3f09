// What the scheduler needs to know about a compiled shader.
#pragma once

#include <algorithm>

#include "abi/batch.h"
#include "abi/push.h"
#include "cpu/stage_use.h"
#include "ir/interface.h"
#include "ir/nan_origin.h"

namespace rl::cpu {

struct ShaderLayout {
  struct Site {
    uint32_t function = 0;                  // several sites may share one
    abi::Action stop = abi::Action::Yield;  // what the shader did to get here
    uint32_t payloadSize = 0;               // what the entry touches, or what a trace or a call passed
  };

  // A site that runs a callee's code and then goes on as a function does.
  struct Shortcut {
    uint32_t function = 0;
    uint32_t callee = 0;  // an index into ShaderGroup::callees
    uint32_t site = 0;
  };

  Stage stage = Stage::Compute;
  std::string name;
  std::array<uint32_t, 3> workgroupSize{1, 1, 1};
  uint32_t workgroupMemory = 0;
  uint32_t frameSize = 0;  // a multiple of abi::kFrameAlignment
  uint32_t lanes = abi::kSubgroupSize;
  bool keepsSubgroups = false;
  bool runsInLockstep = false;  // see abi::Workgroup
  bool callsHost = false;
  bool runsOnFiber = false;  // for a debugger; see codegen/fibers.h
  std::vector<Site> sites;
  std::vector<Shortcut> shortcuts;
  std::vector<std::string> functions;
  std::vector<abi::PushedWord> pushed;  // the shader finds word i at i + 1 words before its globals
  StageUse use;
  std::vector<ir::NanOrigin> nanOrigins;

  std::string title() const { return std::string(stageName(stage)) + " " + name; }

  bool stopsFor(abi::Action action) const {
    return std::ranges::any_of(sites, [&](const Site& site) { return site.stop == action; });
  }

  bool sharesWithinWorkgroup() const { return workgroupMemory || stopsFor(abi::Action::Barrier); }
};

}  // namespace rl::cpu

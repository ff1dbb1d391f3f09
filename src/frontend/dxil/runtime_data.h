// Reads the part RDAT, which describes a library's functions and holds its subobjects.
#pragma once

#include <map>

#include "raylathe/dxil.h"
#include "support/result.h"

namespace rl::dxil {

struct RuntimeData {
  struct Function {
    std::string name;  // mangled
    bool isShader = false;
    uint32_t payloadSize = 0;
    uint32_t attributeSize = 0;
  };

  std::vector<Function> functions;
  std::map<raylathe::Register, std::string> resourceNames;  // by first register
  // Without content for the configuration of a state object, which changes nothing here.
  std::map<std::string, std::optional<raylathe::Subobject>> subobjects;
  std::vector<raylathe::Association> associations;
  std::vector<raylathe::HitGroupExport> hitGroups;
};

Result<RuntimeData> parseRuntimeData(std::string_view part);

}  // namespace rl::dxil

// DXIL containers from the text of a test, written to the format's description and with none of the reader's
// code. The functions throw if the text is wrong.
#pragma once

#include <string>
#include <vector>

#include "raylathe/dxil.h"

namespace rl::test {

struct Part {
  std::string name;
  std::string data;
};

std::string packParts(const std::vector<Part>& parts);

// The text is LLVM IR with a dx.shaderModel. `name` is DXIL, or STAT for the module that holds reflection.
Part programPart(const std::string& text, const std::string& name = "DXIL");

// A container of the text's program, its hash and any other parts.
std::string packDxil(const std::string& text, std::vector<Part> others = {});

enum class RootVersion { V1_0 = 1, V1_1 = 2 };

Part rootSignaturePart(const raylathe::RootSignature& signature, RootVersion version = RootVersion::V1_1);

// What the part RDAT holds.
struct RuntimeTables {
  struct Function {
    std::string name;
    uint32_t kind = 0;  // DXIL's
    uint32_t payloadSize = 0;
    uint32_t attributeSize = 0;
  };

  struct Resource {
    std::string name;
    raylathe::Register place;
  };

  std::vector<Function> functions = {};
  std::vector<Resource> resources = {};
  std::vector<std::pair<std::string, raylathe::Subobject>> subobjects = {};
  std::vector<std::pair<std::string, std::vector<std::string>>> associations = {};
  std::vector<raylathe::HitGroupExport> hitGroups = {};
};

Part runtimeDataPart(const RuntimeTables& tables);

}  // namespace rl::test

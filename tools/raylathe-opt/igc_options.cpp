#include "igc_options.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace rl {
namespace {

struct PassFlag {
  StringRef flag, pipeline, help;
  bool takesPlatform = false;
};

constexpr PassFlag kPassFlags[] = {
    {"igc-collect-domain-shader-properties", "no-op-module", "No effect: push analysis needs none"},
    {"igc-inline-raytracing", "inline-raytracing", "Lower ray queries"},
    {"igc-ocl-merge-allocas", "merge-allocas", "Let variables share memory"},
    {"igc-push-analysis", "igc-push-analysis", "Push constants and stage inputs"},
    {"igc-resolve-ocl-raytracing-builtins", "igc-resolve-ocl-raytracing-builtins",
     "Resolve OpenCL's ray-tracing builtins", true},
    {"lower-global-root-signature-pass", "lower-global-root-signature-pass", "Load root words"},
};

constexpr std::pair<StringRef, StringRef> kStageFlags[] = {{"inputvs", "vertex"},
                                                           {"inpuths", "hull"},
                                                           {"inputds", "domain"},
                                                           {"inputgs", "geometry"},
                                                           {"inputps", "fragment"}};

struct Platforms {
  StringRef names, parameter;
};

constexpr Platforms kPlatforms[] = {
    {"bdw skl bxt kbl glk cfl icllp lkf ehl jsl tgllp rkl dg1 adls adlp adln xehpsdv", "<no-ray-tracing>"},
    {"dg2 pvc mtl arl lnl bmg ptl nvl_xe3g", ""},
    {"nvl cri", "<cache-control>"},
};

Result<StringRef> parameterFor(StringRef platform) {
  if (platform.empty()) return StringRef();
  std::string known;
  for (auto [names, parameter] : kPlatforms) {
    if (is_contained(split(names, ' '), platform.lower())) return parameter;
    known += " " + names.str();
  }
  return invalidInput("unknown platform ", platform.str(), "; the names are", known);
}

}  // namespace

IgcOptions::IgcOptions(cl::OptionCategory& category)
    : passes_(cl::desc("Passes by igc_opt's names, which run before -passes:"), cl::cat(category)),
      stage_(cl::desc("The stage of IR that uses Intel's input intrinsics:"), cl::cat(category)),
      platform_("platform", cl::Prefix, cl::value_desc("name"), cl::desc("An Intel GPU, as in -platformdg2"),
                cl::cat(category)),
      opaquePointers_("opaque-pointers", cl::desc("No effect"), cl::cat(category)),
      typedPointers_("typed-pointers", cl::desc("No effect"), cl::cat(category)),
      asText_("S", cl::desc("No effect"), cl::cat(category)) {
  for (auto [index, pass] : enumerate(kPassFlags))
    passes_.getParser().addLiteralOption(pass.flag, PassIndex(index), pass.help);
  for (auto [index, stage] : enumerate(kStageFlags))
    stage_.getParser().addLiteralOption(stage.first, StageIndex(index), stage.second);
}

StringRef IgcOptions::stage() const {
  return stage_.getNumOccurrences() ? kStageFlags[size_t(stage_.getValue())].second : "";
}

Result<std::vector<std::string>> IgcOptions::pipelines() const {
  StringRef parameter = RL_TRY(parameterFor(platform_));
  std::vector<std::string> pipelines;
  for (PassIndex index : passes_) {
    const PassFlag& pass = kPassFlags[size_t(index)];
    pipelines.push_back((pass.pipeline + (pass.takesPlatform ? parameter : "")).str());
  }
  return pipelines;
}

}  // namespace rl

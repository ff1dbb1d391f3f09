// Compiled once for each instruction set.
#include "shaderlib/wide/routines.h"

#include <new>

#include "shaderlib/requests.h"
#include "shaderlib/wide/blit.h"
#include "shaderlib/wide/resolve.h"
#include "shaderlib/wide/textures.h"

namespace rl::shaderlib::inline RL_BUILD {
namespace {

// A bit for each lane whose descriptors are not those of lane `model`.
RL_INLINE uint32_t strangers(const auto& request, uint32_t model) {
  if constexpr (requires { request.samplers; })
    return differing(request.images, model) | differing(request.samplers, model);
  else
    return differing(request.images, model);
}

// Makes a WideRoutine of a function that serves one group.
template <class Request, class Group, Texel (*Serve)(const Request&, const Group&)>
class Routine {
 public:
  static void run(const void* operands, void* result, uint32_t lanes) {
    static_assert(alignof(Request) <= kWideAlignment);
    if (lanes == 0) return;
    const auto& request = *static_cast<const Request*>(operands);
    auto& texel = *static_cast<Texel*>(result);
    uint32_t first = __builtin_ctz(lanes);
    if (lanes & strangers(request, first)) return runEach(request, texel, lanes);
    serve(request, Group(request, {maskOf(lanes), first, true}), texel);
  }

 private:
  RL_INLINE static void serve(const Request& request, const Group& group, Texel& texel) {
    texel = group.isNull() ? Texel{} : Serve(request, group);
  }

  [[gnu::noinline]] static void runEach(const Request& request, Texel& texel, uint32_t lanes) {
    Group group(request, {maskOf(lanes), uint32_t(__builtin_ctz(lanes)), false});
    uint32_t outsiders = laneBitsOf(outsidersOf(group));
    if (outsiders == 0) return serve(request, group, texel);
    Texel others;
    run(&request, &others, outsiders);
    run(&request, &texel, lanes & ~outsiders);
    texel = blend(maskOf(outsiders), others, texel);
  }
};

using Sampling = Routine<SampleRequest, SampleGroup, sample>;

RL_INLINE Texel sampleAlongGradients(const GradientRequest& request, const SampleGroup& group) {
  uint32_t lanes = laneBitsOf(group.lanes);
  return sampleByGradients(request, group, [&](const SampleRequest& probe) {
    Texel texel;
    [[clang::noinline]] Sampling::run(&probe, &texel, lanes);
    return texel;
  });
}

// Takes the quick way where it can.
template <class Request, WideRoutine General, bool IsGather = false>
void sampleAnyWay(const void* operands, void* result, uint32_t lanes) {
  if (lanes == 0) return;
  const auto& request = *static_cast<const Request*>(operands);
  uint32_t first = __builtin_ctz(lanes);
  if (lanes & strangers(request, first) || !Texture::suits<IsGather>(request, first)) [[clang::noinline]]
    return General(operands, result, lanes);
  const Texture texture(request, {maskOf(lanes), first});
  if constexpr (IsGather)
    new (result) Texel(
        texture.gather(request, __builtin_bit_cast(SampleOptions, laneOf(request.options, first)).component));
  else
    new (result) Texel(texture.sample(request));
}

}  // namespace

extern const WideRoutines kRoutines{
    Routine<FetchRequest, ImageGroup, fetch>::run,
    Routine<WriteRequest, ImageGroup, write>::run,
    sampleAnyWay<SampleRequest, Sampling::run>,
    sampleAnyWay<GradientRequest, Routine<GradientRequest, SampleGroup, sampleAlongGradients>::run>,
    sampleAnyWay<SampleRequest, Routine<SampleRequest, SampleGroup, gather>::run, true>,
    blitRows,
    resolveRow};

}  // namespace rl::shaderlib::inline RL_BUILD

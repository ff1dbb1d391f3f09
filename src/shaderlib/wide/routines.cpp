// Compiled once for each instruction set.
#include "shaderlib/wide/routines.h"

#include "shaderlib/requests.h"
#include "shaderlib/wide/blit.h"

namespace rl::shaderlib::inline RL_BUILD {
namespace {

template <class Request, Texel (*Serve)(const Request&, Mask)>
void serve(const void* operands, void* result, uint32_t lanes) {
  static_assert(alignof(Request) <= kWideAlignment);
  if (lanes != 0) *static_cast<Texel*>(result) = Serve(*static_cast<const Request*>(operands), maskOf(lanes));
}

}  // namespace

extern const WideRoutines kRoutines{
    serve<FetchRequest, serveFetch>,   serve<WriteRequest, serveWrite>,
    serve<SampleRequest, serveSample>, serve<GradientRequest, serveGradientSample>,
    serve<SampleRequest, serveGather>, blitRows};

}  // namespace rl::shaderlib::inline RL_BUILD

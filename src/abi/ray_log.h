// What generated code tells the ray log, through Event::RayLog.
#pragma once

#include "abi/query.h"

namespace rl::abi {

// The first value of each call. The first two answer a token, which is 0 unless the invocation is watched.
// The others are made only if it is, and give the token and then what their comments list. A structure is one
// value for each of its words.
enum class LogStep : uint32_t {
  Begin,  // of an invocation; the text is the shader's name
  Ask,    // at the start of a shader that was traced to or called
  End,

  Enter,     // a LoggedHit; the text is the shader's name
  Leave,     // an Action
  Trace,     // the payload's address and size, and a LoggedRay; the text is the payload's type
  Call,      // the same, with the callable's index for the ray
  Returned,  // a LoggedHit, which counts only if no closest-hit or miss shader has run
  Report,    // t, and the hit kind
  Reported,  // whether it was accepted. This is left out if the report ends the search

  // These start with two numbers that tell a shader's queries apart.
  Query,      // a LoggedRay
  Proceeded,  // the committed LoggedHit, and the candidate
  Committed,  // the committed LoggedHit
  Aborted,
};

struct LoggedRay {
  Ray ray;
  uint32_t flags, mask;
  uint32_t tableOffset, tableStride, missIndex;  // not of a query
};

struct LoggedHit {
  CommittedStatus type;
  float t, u, v;
  uint32_t isFrontFace;
  uint32_t instance, customIndex, tableOffset, geometry, primitive;
};

}  // namespace rl::abi

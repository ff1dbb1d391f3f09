#include "debug/ray_recorder.h"

#include "abi/tracing.h"
#include "ir/checks.h"

namespace rl::debug {
namespace {

using abi::LogStep;
using Kind = RayNode::Kind;

constexpr uint64_t kMostPayloadBytes = 4096;
constexpr const char* kAccepted = "accepted";
constexpr const char* kIgnored = "ignored";
constexpr const char* kEndsSearch = "accepted, and ends the search";

// `room` is UINT32_MAX if it is not known.
size_t sizeToKeep(std::string_view type, uint64_t room) {
  uint64_t end = type.empty() && room != UINT32_MAX ? room : 0;
  for (const ir::PayloadField& field : ir::decodeFields(type))
    end = std::max(end, field.offset + uint64_t(field.count) * field.bits / 8);
  return std::min({end, room, kMostPayloadBytes});
}

uint64_t recordOf(const abi::LoggedRay& ray, const abi::LoggedHit& hit, Stage stage) {
  auto low = [](uint64_t value, uint32_t bits) { return value & ((1u << bits) - 1); };
  if (stage == Stage::Miss) return low(ray.missIndex, abi::kMissIndexBits);
  return hit.tableOffset + hit.geometry * low(ray.tableStride, abi::kTableStrideBits) +
         low(ray.tableOffset, abi::kTableOffsetBits);
}

void place(RayNode& node, const HostCall& call) {
  node.file = fileOf(call.site);
  node.line = call.site.line;
}

}  // namespace

// What follows the step and the token.
class RayRecorder::Values {
 public:
  explicit Values(const HostCall& call) : rest_(call.values.subspan(2)) {}

  uint64_t next() { return std::exchange(rest_, rest_.subspan(1)).front(); }

  template <class T>
  T take() {
    std::array<uint32_t, sizeof(T) / sizeof(uint32_t)> words;
    for (uint32_t& word : words) word = next();
    return std::bit_cast<T>(words);
  }

 private:
  std::span<const uint64_t> rest_;
};

RayRecorder::RayRecorder(const HostCall& begin)
    : tree_{.id = begin.id, .root = {.stage = begin.site.stage, .name = std::string(textOf(begin.site))}} {}

RayNode& RayRecorder::add(RayNode& parent, Kind kind) {
  ++nodeCount_;
  return parent.children.emplace_back(RayNode{.kind = kind});
}

RayNode& RayRecorder::open(Kind kind, const HostCall& call) {
  RayNode& node = *open_.emplace_back(&add(*open_.back(), kind));
  if (kind != Kind::Shader) place(node, call);
  return node;
}

void RayRecorder::record(const HostCall& call) {
  Values values(call);
  switch (const auto step = LogStep(call.values[0])) {
    case LogStep::Trace:
    case LogStep::Call:
      return start(call, step, values);
    case LogStep::Enter:
      return enter(call, values.take<abi::LoggedHit>());
    case LogStep::Leave:
      return leave(values);
    case LogStep::Returned:
      return finish(values.take<abi::LoggedHit>());
    case LogStep::Report:
      open(Kind::Report, call).t = values.take<float>();
      open_.back()->hitKind = values.next();
      return;
    case LogStep::Reported:
      open_.back()->verdict = values.next() ? kAccepted : "rejected";
      return open_.pop_back();
    default:
      return recordQuery(call, step, values);
  }
}

void RayRecorder::start(const HostCall& call, LogStep step, Values& values) {
  RayNode& node = open(step == LogStep::Trace ? Kind::Trace : Kind::Call, call);
  const auto* payload = reinterpret_cast<const char*>(values.next());
  const std::string_view type = textOf(call.site);
  node.before = {std::string(type), {payload, sizeToKeep(type, values.next())}};
  pending_.push_back({&node, payload, *node.before});
  if (step == LogStep::Trace)
    node.ray = values.take<abi::LoggedRay>();
  else
    node.record = values.next();
}

// A report that ends the search leaves its shader without another word.
RayNode& RayRecorder::unwindToPending() {
  for (; open_.back() != pending_.back().node; open_.pop_back())
    if (open_.back()->kind == Kind::Report) open_.back()->verdict = kEndsSearch;
  return *open_.back();
}

void RayRecorder::enter(const HostCall& call, const abi::LoggedHit& hit) {
  const Stage stage = call.site.stage;
  RayNode& cause = judgesCandidates(stage) ? *pending_.back().node : unwindToPending();
  RayNode& shader = open(Kind::Shader, call);
  shader.stage = stage;
  shader.name = textOf(call.site);
  if (!cause.ray) return;
  shader.record = recordOf(*cause.ray, hit, stage);
  (judgesCandidates(stage) ? shader : cause).hit = hit;
}

void RayRecorder::leave(Values& values) {
  RayNode& shader = *open_.back();
  open_.pop_back();
  if (shader.stage != Stage::AnyHit) return;
  const auto verdict = abi::Action(values.next());
  shader.verdict = verdict == abi::Action::IgnoreCandidate   ? kIgnored
                   : verdict == abi::Action::AcceptCandidate ? kAccepted
                                                             : kEndsSearch;
  auto& [trace, payload, latest] = pending_.back();
  const Payload now{latest.type, {payload, latest.bytes.size()}};
  if (now == latest) return;
  shader.after = now;
  shader.before = std::exchange(latest, now);
}

void RayRecorder::finish(const abi::LoggedHit& hit) {
  RayNode& node = unwindToPending();
  if (node.ray && !node.hit) node.hit = hit;
  node.after = {node.before->type, {pending_.back().payload, node.before->bytes.size()}};
  pending_.pop_back();
  open_.pop_back();
}

void RayRecorder::recordQuery(const HostCall& call, LogStep step, Values& values) {
  RayNode*& query = queries_[{open_.back(), values.next(), values.next()}];
  if (step == LogStep::Query) {
    query = &add(*open_.back(), Kind::Query);
    place(*query, call);
    query->ray = values.take<abi::LoggedRay>();
    return;
  }
  if (!query) return;  // it was never initialised
  if (step == LogStep::Aborted) {
    query->verdict = "terminated";
    return;
  }
  const abi::LoggedHit committed = query->hit.emplace(values.take<abi::LoggedHit>());
  if (step == LogStep::Proceeded) {
    const auto hit = values.take<abi::LoggedHit>();
    if (hit.type == abi::kCommittedNothing) return;
    RayNode& candidate = add(*query, Kind::Candidate);
    candidate.hit = hit;
    candidate.verdict = kIgnored;
  } else if (!query->children.empty()) {
    RayNode& candidate = query->children.back();
    candidate.verdict = kAccepted;
    if (committed.type == abi::kCommittedProcedural) candidate.t = committed.t;
  }
}

}  // namespace rl::debug

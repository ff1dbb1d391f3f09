#include "debug/ray_tree.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include <cmath>
#include <cstring>

#include "debug/wording.h"
#include "ir/checks.h"
#include "ir/interface.h"

using namespace llvm;

namespace rl::debug {
namespace {

using Kind = RayNode::Kind;

constexpr const char* kKindNames[] = {"shader", "trace", "query", "call", "candidate", "report"};

// JSON has no numbers for what is not finite.
json::Value jsonOf(double number) {
  return std::isfinite(number) ? json::Value(number) : describeNumber(number);
}

json::Array jsonOf(const float (&vector)[3]) {
  return json::Array{jsonOf(vector[0]), jsonOf(vector[1]), jsonOf(vector[2])};
}

// Of a number, or an array of them.
std::string textOf(const json::Value& value) {
  if (const json::Array* parts = value.getAsArray())
    return "(" + join(map_range(*parts, [](const json::Value& part) { return textOf(part); }), ", ") + ")";
  if (std::optional<StringRef> word = value.getAsString()) return word->str();
  if (value.getAsBoolean() || value.getAsInteger() || value.getAsUINT64()) return formatv("{0}", value);
  return describeNumber(*value.getAsNumber());
}

// --- Payloads.

struct Field {
  std::string name, type;
  json::Value value;
  StringRef bytes;
};

json::Value numberOf(const ir::PayloadField& field, const char* address) {
  uint64_t bits = 0;
  std::memcpy(&bits, address, field.bits / 8);
  if (field.kind == 'b') return bits != 0;
  if (field.kind == 'i') return SignExtend64(bits, field.bits);
  if (field.kind != 'f') return bits;
  const fltSemantics& format = field.bits == 16   ? APFloat::IEEEhalf()
                               : field.bits == 32 ? APFloat::IEEEsingle()
                                                  : APFloat::IEEEdouble();
  return jsonOf(APFloat(format, APInt(field.bits, bits)).convertToDouble());
}

// Leaves out what lies past the bytes that were kept.
std::vector<Field> fieldsOf(const Payload& payload) {
  std::vector<ir::PayloadField> layout = ir::decodeFields(payload.type);
  if (layout.empty()) layout.push_back({"words", 'u', 32, uint32_t(payload.bytes.size() / 4)});
  std::vector<Field> fields;
  for (const ir::PayloadField& field : layout) {
    const size_t size = field.bits / 8;
    if (size == 0 || size > sizeof(uint64_t)) continue;  // a handle
    const StringRef bytes = StringRef(payload.bytes).substr(field.offset, size * field.count);
    json::Array numbers;
    for (size_t start = 0; start + size <= bytes.size(); start += size)
      numbers.push_back(numberOf(field, bytes.data() + start));
    if (numbers.empty()) continue;
    fields.push_back({field.name.empty() ? "+" + utostr(field.offset) : validUtf8(field.name),
                      typeNameOf(field), field.count == 1 ? std::move(numbers[0]) : std::move(numbers),
                      bytes});
  }
  return fields;
}

std::string describe(const Payload& payload) {
  auto declare = [](const Field& field) {
    return field.type + " " + field.name + " = " + textOf(field.value);
  };
  return join(map_range(fieldsOf(payload), declare), "; ");
}

std::string describeChange(const Payload& before, const Payload& after) {
  std::vector<std::string> changes;
  for (const auto& [old, field] : zip(fieldsOf(before), fieldsOf(after)))
    if (old.bytes != field.bytes) changes.push_back(field.name + " = " + textOf(field.value));
  return changes.empty() ? "unchanged" : join(changes, "; ");
}

// --- Text.

std::string describe(const abi::LoggedRay& logged, bool hasTables) {
  const abi::Ray& ray = logged.ray;
  std::string text =
      formatv("from {0} along {1}, t from {2} to {3}", textOf(jsonOf(ray.origin)),
              textOf(jsonOf(ray.direction)), describeNumber(ray.tMin), describeNumber(ray.tMax));
  if (logged.flags) text += ", " + join(namesOfFlags(logged.flags), " | ");
  if (logged.mask != 0xff) text += ", mask 0x" + utohexstr(logged.mask, true);
  if (!hasTables) return text;
  if (logged.tableOffset) text += ", table offset " + utostr(logged.tableOffset);
  if (logged.tableStride > 1) text += ", table stride " + utostr(logged.tableStride);
  if (logged.missIndex) text += ", miss index " + utostr(logged.missIndex);
  return text;
}

// A box has no distance until a shader gives it one.
bool hasDistance(const RayNode& node) {
  return node.hit->type == abi::kCommittedTriangle ||
         (node.kind != Kind::Candidate && node.stage != Stage::Intersection);
}

std::string describeHit(const RayNode& node) {
  const abi::LoggedHit& hit = *node.hit;
  const bool isTriangle = hit.type == abi::kCommittedTriangle;
  std::string text = formatv("{0} {1} of geometry {2} in instance {3}", isTriangle ? "triangle" : "box",
                             hit.primitive, hit.geometry, hit.instance);
  if (hasDistance(node)) text += " at t = " + describeNumber(hit.t);
  if (isTriangle)
    text += formatv(", {0}, uv ({1}, {2})", hit.isFrontFace ? "front" : "back", describeNumber(hit.u),
                    describeNumber(hit.v));
  return text;
}

std::string headingOf(const RayNode& node) {
  std::string text = node.kind == Kind::Shader ? std::string(stageName(node.stage)) + " " + node.name
                                               : kKindNames[size_t(node.kind)];
  if (node.line) text += formatv(" at {0}:{1}", sys::path::filename(node.file), node.line);
  if (node.record) text += ", record " + utostr(*node.record);
  if (node.ray) return text + ": " + describe(*node.ray, node.kind == Kind::Trace);
  if (node.hit) text += ": " + describeHit(node);
  if (node.hitKind) text += ": kind " + utostr(*node.hitKind);
  if (!node.verdict.empty()) text += ": " + node.verdict;
  return node.t ? text + " at t = " + describeNumber(*node.t) : text;
}

bool followsTraversal(const RayNode& node) {
  return node.kind == Kind::Shader && !judgesCandidates(node.stage);
}

void print(raw_ostream& out, const RayNode& node, unsigned depth) {
  auto line = [&](unsigned indent, const Twine& text) { out.indent(2 * indent) << text << '\n'; };
  line(depth, headingOf(node));
  if (node.before && node.kind != Kind::Shader) line(depth + 1, "before: " + describe(*node.before));
  const auto result = std::ranges::find_if(node.children, followsTraversal);
  for (const RayNode& child : make_range(node.children.begin(), result)) print(out, child, depth + 1);
  if (node.ray && !node.verdict.empty()) line(depth + 1, node.verdict);
  if (node.ray && node.hit) line(depth + 1, node.hit->type ? "hit: " + describeHit(node) : "no hit");
  for (const RayNode& child : make_range(result, node.children.end())) print(out, child, depth + 1);
  if (node.after) line(depth + 1, "after: " + describeChange(*node.before, *node.after));
}

// --- JSON.

json::Object jsonOf(const abi::LoggedRay& logged, bool hasTables) {
  const abi::Ray& ray = logged.ray;
  json::Object object{
      {"origin", jsonOf(ray.origin)}, {"direction", jsonOf(ray.direction)},  {"tMin", jsonOf(ray.tMin)},
      {"tMax", jsonOf(ray.tMax)},     {"flags", namesOfFlags(logged.flags)}, {"mask", logged.mask}};
  if (!hasTables) return object;
  object["tableOffset"] = logged.tableOffset;
  object["tableStride"] = logged.tableStride;
  object["missIndex"] = logged.missIndex;
  return object;
}

json::Value jsonOfHit(const RayNode& node) {
  const abi::LoggedHit& hit = *node.hit;
  if (hit.type == abi::kCommittedNothing) return nullptr;
  json::Object object{{"type", hit.type == abi::kCommittedTriangle ? "triangle" : "box"},
                      {"instance", hit.instance},
                      {"customIndex", hit.customIndex},
                      {"geometry", hit.geometry},
                      {"primitive", hit.primitive}};
  if (hasDistance(node)) object["t"] = jsonOf(hit.t);
  if (hit.type != abi::kCommittedTriangle) return object;
  object["frontFace"] = hit.isFrontFace != 0;
  object["barycentrics"] = json::Array{jsonOf(hit.u), jsonOf(hit.v)};
  return object;
}

json::Array jsonOf(const Payload& payload) {
  json::Array array;
  for (Field& field : fieldsOf(payload))
    array.push_back(
        json::Object{{"name", field.name}, {"type", field.type}, {"value", std::move(field.value)}});
  return array;
}

json::Object jsonOf(const RayNode& node) {
  json::Object object{{"kind", kKindNames[size_t(node.kind)]}};
  if (node.kind == Kind::Shader) {
    object["stage"] = std::string(stageName(node.stage));
    object["name"] = validUtf8(node.name);
  }
  if (node.line) {
    object["file"] = validUtf8(node.file);
    object["line"] = node.line;
  }
  if (node.record) object["record"] = *node.record;
  if (node.ray) object["ray"] = jsonOf(*node.ray, node.kind == Kind::Trace);
  if (node.hit) object["hit"] = jsonOfHit(node);
  if (node.t) object["t"] = jsonOf(*node.t);
  if (node.hitKind) object["hitKind"] = *node.hitKind;
  if (!node.verdict.empty()) object["verdict"] = node.verdict;
  if (node.before) object["before"] = jsonOf(*node.before);
  if (node.after) object["after"] = jsonOf(*node.after);
  json::Array children;
  for (const RayNode& child : node.children) children.push_back(jsonOf(child));
  object["children"] = std::move(children);
  return object;
}

// --- OBJ.

void collectRays(const RayNode& node, std::vector<const RayNode*>& rays) {
  if (node.ray) rays.push_back(&node);
  for (const RayNode& child : node.children) collectRays(child, rays);
}

bool hasHit(const RayNode& node) { return node.hit && node.hit->type != abi::kCommittedNothing; }

double speedOf(const abi::Ray& ray) {
  return std::hypot(ray.direction[0], ray.direction[1], ray.direction[2]);
}

}  // namespace

std::string toText(const RayTree& tree) {
  std::string text;
  raw_string_ostream out(text);
  out << formatv("raylathe: pixel {0},{1}{2}, run {3}\n", tree.id[0], tree.id[1],
                 tree.id[2] ? "," + utostr(tree.id[2]) : "", tree.run);
  print(out, tree.root, 0);
  if (!tree.isComplete) out << "(the log ends before the invocation does)\n";
  return text;
}

std::string toJson(const RayTree& tree) {
  return formatv("{0}\n", json::Value(json::Object{{"id", json::Array(tree.id)},
                                                   {"run", tree.run},
                                                   {"complete", tree.isComplete},
                                                   {"shader", jsonOf(tree.root)}}));
}

// A ray that hits nothing is drawn no longer than the longest that does.
std::string toObj(const RayTree& tree, uint64_t& vertices) {
  std::vector<const RayNode*> rays;
  collectRays(tree.root, rays);
  double longest = 0;
  for (const RayNode* node : rays)
    if (hasHit(*node)) longest = std::max(longest, node->hit->t * speedOf(node->ray->ray));

  std::string text;
  raw_string_ostream out(text);
  for (auto [number, node] : enumerate(rays)) {
    const abi::Ray& ray = node->ray->ray;
    const double reach = ray.tMin + (longest > 0 ? longest : 1) / speedOf(ray);
    const double end = hasHit(*node) ? node->hit->t : std::min<double>(ray.tMax, reach);
    auto at = [&](double t, int axis) { return ray.origin[axis] + t * ray.direction[axis]; };
    if (!std::isfinite(at(ray.tMin + end, 0) + at(end, 1) + at(end, 2))) continue;
    out << formatv("o run{0}_ray{1}_{2}\n", tree.run, number + 1, hasHit(*node) ? "hit" : "miss");
    for (double t : {double(ray.tMin), end})
      out << format("v %.9g %.9g %.9g\n", at(t, 0), at(t, 1), at(t, 2));
    vertices += 2;
    out << formatv("l {0} {1}\n", vertices - 1, vertices);
  }
  return text;
}

}  // namespace rl::debug

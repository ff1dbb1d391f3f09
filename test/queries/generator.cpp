#include "queries/generator.h"

#include <algorithm>
#include <array>
#include <random>
#include <span>
#include <string_view>
#include <vector>

#include "support/scene_generator.h"

namespace rl::test {
namespace {

// What is allowed at a place in the program, on top of its ShaderFeatures.
constexpr unsigned kNests = 1 << 8;
constexpr unsigned kUniform = 1 << 9;  // the whole workgroup gets here together
constexpr unsigned kBreaks = 1 << 10;
constexpr unsigned kContinues = 1 << 11;
constexpr unsigned kEndsMain = 1 << 12;
constexpr unsigned kReturns = 1 << 13;
constexpr unsigned kCalls = 1 << 14;
constexpr unsigned kIdleQuery = 1 << 15;

// In `text`:
//   $u $f $b   a uint, float or bool expression      $w  a uint that the workgroup agrees on
//   $U $F      a uint or float variable              $n  a small number
//   $S $L $K   the body of a branch, loop or case    $W  a body that no lane skips
//   $i         the counter of this statement's loop  $h  a helper function
//   $q         this statement's ray query, which its bodies leave alone
//   $T         an array of five uints                $A $Q  a new array or query, for the rest of the
//   statement
struct Rule {
  unsigned weight;
  unsigned needs;
  std::string_view text;

  bool takesQuery() const { return text.find("$q") != std::string_view::npos; }
  bool isAllowed(unsigned allowed) const { return !((needs | (takesQuery() ? kIdleQuery : 0)) & ~allowed); }
};

constexpr Rule kUniformValues[] = {
    {2, 0, "$n"}, {2, 0, "gl_WorkGroupID.x"}, {2, 0, "inputs[$n]"}, {2, kNests, "($w * 3u + $w)"}};

constexpr Rule kIntegers[] = {
    {8, 0, "$U"},
    {2, 0, "$w"},
    {1, 0, "gl_GlobalInvocationID.x"},
    {4, kNests, "($u + $u)"},
    {2, kNests, "($u * $u)"},
    {2, kNests, "($u ^ ($u >> ($u & 31u)))"},
    {1, kNests, "($u / (($u & 7u) + 1u))"},
    {1, kNests, "uint(int($u) % (int($u & 7u) + 2))"},
    {1, kNests, "min($u, $u)"},
    {1, kNests, "uint(bitCount($u) + findMSB($u))"},
    {2, kNests, "($b ? $u : $u)"},
    {2, kNests, "uint(int(bounded($f) * 64.0))"},
    {2, kNests, "$T[$u % 5u]"},
    {1, kNests, "inputs[$u % 80u]"},
    {1, kNests, "uint(uint64_t($u) * (uint64_t($u) + 0x123456789ul) >> 29)"},
    {1, kNests, "uint(narrow[$u % 3u] * uint16_t($u))"},
    {1, kNests, "uint(records[$u % 2u].wide >> 20)"},
    {1, kNests, "outputs[own($u)]"},
};

constexpr Rule kFloats[] = {
    {6, 0, "$F"},
    {1, 0, "(0.3 * float($n))"},
    {2, kNests, "float($u & 255u)"},
    {3, kNests, "($f * $f + $f)"},
    {2, kNests, "($f - $f)"},
    {1, kNests, "($f / (1.0 + abs($f)))"},
    {1, kNests, "sqrt(abs($f))"},
    {1, kNests, "sin(bounded($f))"},
    {1, kNests, "max(floor($f), fract($f))"},
    {1, kNests, "grid[$u % 2u][$u % 3u]"},
    {1, kNests, "records[$u % 2u].vector[$u % 3u]"},
    {1, kNests, "float(double($f) * 0.1lf)"},
};

constexpr Rule kConditions[] = {
    {4, 0, "(scramble($u) % 3u == 0u)"},
    {2, 0, "(scramble($u) % 4u != 0u)"},
    {1, 0, "(scramble($u) % 29u == 0u)"},
    {2, 0, "($f < $f)"},
    {2, 0, "($w % 2u == 0u)"},
    {1, kNests, "($b && $b)"},
    {1, kNests, "($b || $b)"},
};

constexpr Rule kStatements[] = {
    {8, 0, "$U = scramble($U) + $u;"},
    {4, 0, "$F = bounded($F * 0.5 + $f);"},
    {3, 0, "$T[$u % 5u] += $u;"},
    {1, 0, "grid[$u % 2u][$u % 3u] = bounded($f);"},
    {1, 0, "narrow[$u % 3u] += uint16_t($u);"},
    {1, 0, "records[$u % 2u] = Record(vec3(bounded($f), x, 1.0), uint64_t($u) << 20);"},
    {1, 0, "records[$u % 2u] = records[$u % 2u];"},
    {2, 0, "outputs[own($u)] += $u;"},
    {1, 0, "$U += atomicAdd(outputs[own($u)], $u);"},
    {3, kCalls, "$U += $h($u, $F);"},
    {4, kBreaks, "if ($b) { $U += $u; break; }"},
    {3, kContinues, "if ($b) { $U ^= $u; continue; }"},
    {1, kEndsMain, "if ($b && $b) { finish(a, x); return; }"},
    {2, kReturns, "if ($b) return $u;"},

    {4, kNests, "$A$T = uint[](u0, 1u, a, $u, u1); $W $U += $T[$u % 5u];"},
    {2, kNests, "$A$T[$u % 5u] += $u; $W $U += $T[$u % 5u];"},
    {20, kManyArrays, "$A$T = uint[](u0, 1u, a, $u, u1); $T[$u % 5u] += $u; $U += $T[$u % 5u];"},
    {8, kManyArrays, "$A$T[$u % 5u] += $u; $U += $T[$u % 5u];"},
    {4, kNests, "if ($b) $S"},
    {4, kNests, "if ($b) $S else $S"},
    {3, kNests, "for (uint $i = scramble($u) % 4u; $i > 0u; --$i) $L"},
    {2, kNests, "for (uint $i = 0u; $i < $w % 4u; ++$i) { $U += $i; $L }"},
    {1, kNests, "{ uint $i = 0u; do $L while (++$i < 3u && $b); $U += $i; }"},
    {2, kNests, "switch (scramble($u) % 5u) { case 0u: $K case 3u: $K break; default: $K case 1u: $K }"},
    {1, kNests, "switch ($w % 3u) { case 0u: $K break; case 1u: $K case 2u: $K }"},

    {6, kQueries | kNests, "$Q$W"},
    {6, kQueries, "start($q, $u);"},
    {3, kQueries, "if (rayQueryProceedEXT($q)) decide($q);"},
    {3, kQueries, "$U += complete($q);"},
    {3, kQueries | kNests, "start($q, $u); $S $U += complete($q);"},
    {5, kExactTraversal | kNests,
     "start($q, $u); while (rayQueryProceedEXT($q)) { $U += candidate($q); $L decide($q); }"},
    {2, kExactTraversal | kNests, "if (rayQueryProceedEXT($q)) { $S decide($q); $U += candidate($q); }"},
    {3, kExactTraversal, "$U += committed($q);"},
    {1, kExactTraversal, "if ($b) rayQueryTerminateEXT($q);"},

    {4, kSubgroups, "$U += subgroupBallot($b).x;"},
    {2, kSubgroups, "$U += subgroupAdd($u);"},
    {1, kSubgroups, "$U += subgroupExclusiveXor($u);"},
    {1, kSubgroups, "$U += subgroupBroadcastFirst($u);"},
    {1, kSubgroups, "$F = bounded(subgroupInclusiveAdd($f));"},
    {1, kSubgroups | kUniform, "$U += subgroupShuffleXor($u, 1u);"},
    {1, kSubgroups | kNests, "if (subgroupElect()) $S"},
    {1, kSubgroups | kNests, "if (subgroupAny($b)) $S"},

    {10, kBarriers | kUniform,
     "board[gl_LocalInvocationIndex] = $u; barrier(); $U += board[$u % kSize]; barrier();"},
    {6, kBarriers | kUniform | kNests, "for (uint $i = 0u; $i <= $w % 3u; ++$i) $W"},
    {4, kBarriers | kUniform | kNests, "if ($w % 2u == 0u) $W else $W"},
};

constexpr std::string_view kPreamble = R"(
layout(local_size_x = kSize) in;
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) readonly buffer Inputs { uint inputs[]; };
layout(binding = 2) buffer Outputs { uint outputs[]; };
shared uint board[kSize];
uint u0, u1, table[5];
float f0, grid[2][3];
uint16_t narrow[3];
struct Record { vec3 vector; uint64_t wide; } records[2];

uint scramble(uint n) { n *= 0x9e3779b1u; return n ^ (n >> 15); }
uint fold(uint sum, float f) { return scramble(sum) + floatBitsToUint(f); }
float bounded(float f) { return clamp(f, -100.0, 100.0); }
uint own(uint n) { return gl_GlobalInvocationID.x * 16u + 8u + n % 8u; }

void begin() {
  u0 = scramble(gl_GlobalInvocationID.x + 1u);
  u1 = inputs[u0 % 64u];
  f0 = float(u1 & 15u);
  table = uint[](1u, u0, 3u, u1, 5u);
  grid = float[][](float[](1.0, f0, 3.0), float[](-1.0, -2.0, 0.5));
  narrow = uint16_t[](uint16_t(u0), 2us, 3us);
  records = Record[](Record(vec3(f0, 2, 3), 1ul << 40), Record(vec3(4), u0));
}

void finish(uint a, float x) {
  uint sum = 0u;
  for (uint i = 0u; i < 6u; ++i) sum = fold(sum, grid[i / 3u][i % 3u]) + table[i % 5u];
  uint words[] = uint[](u0, u1, a, floatBitsToUint(f0), floatBitsToUint(x), sum);
  for (uint i = 0u; i < 6u; ++i) outputs[gl_GlobalInvocationID.x * 16u + i] = words[i];
}

vec3 pointFrom(uint n) { return vec3(uvec3(n, n >> 10, n >> 20) & 1023u) / 511.5 - 1.0; }

void start(rayQueryEXT q, uint n) {
  n = scramble(scramble(n) + gl_GlobalInvocationID.x);
  uint flags[] = uint[](0u, 0u, 1u, 2u, 2u, 0x10u, 0x40u, kExactTraversal ? 6u : 2u);
  vec3 origin = 3.0 * pointFrom(n);
  rayQueryInitializeEXT(q, scene, flags[n % 8u], n % 7u == 0u ? 1u : 0xffu, origin, 0.01,
                        pointFrom(scramble(n)) - origin, n % 5u == 0u ? 1.0 : 100.0);
}

// Depends on the candidate alone, so the closest accepted hit is the same in any order.
void decide(rayQueryEXT q) {
  uint primitive = rayQueryGetIntersectionPrimitiveIndexEXT(q, false);
  if (scramble(primitive + 64u * rayQueryGetIntersectionInstanceIdEXT(q, false)) % 3u == 0u) return;
  if (rayQueryGetIntersectionTypeEXT(q, false) == gl_RayQueryCandidateIntersectionTriangleEXT) {
    rayQueryConfirmIntersectionEXT(q);
    return;
  }
  // A ball well inside box number `primitive`.
  vec3 o = rayQueryGetIntersectionObjectRayOriginEXT(q, false) - (vec3(primitive % 2u, primitive / 2u, 0.5) - 0.5);
  vec3 d = rayQueryGetIntersectionObjectRayDirectionEXT(q, false);
  float square = dot(o, d) * dot(o, d) - dot(d, d) * (dot(o, o) - 0.1);
  float t = (-dot(o, d) - sqrt(max(square, 0.0))) / dot(d, d);
  if (square > 0.0 && t > rayQueryGetRayTMinEXT(q) && t < rayQueryGetIntersectionTEXT(q, true))
    rayQueryGenerateIntersectionEXT(q, t);
}

#define DESCRIBE(q, which) fold(fold(rayQueryGetIntersectionTypeEXT(q, which) + \
    4u * rayQueryGetIntersectionPrimitiveIndexEXT(q, which) + 999u * rayQueryGetIntersectionInstanceIdEXT(q, which), \
    rayQueryGetIntersectionObjectRayOriginEXT(q, which).y), rayQueryGetIntersectionObjectToWorldEXT(q, which)[3].x)

uint candidate(rayQueryEXT q) { return DESCRIBE(q, false); }

uint committed(rayQueryEXT q) {
  if (rayQueryGetIntersectionTypeEXT(q, true) == gl_RayQueryCommittedIntersectionNoneEXT) return 1u;
  return fold(DESCRIBE(q, true), kExactTraversal ? rayQueryGetIntersectionTEXT(q, true) : 0.0);
}

uint complete(rayQueryEXT q) {
  while (rayQueryProceedEXT(q)) decide(q);
  return committed(q);
}
)";

class Generator {
 public:
  Generator(uint32_t seed, unsigned features) : random_(seed), features_(features) {}

  GeneratedShader run() {
    uint32_t size = std::array{6, 8, 20, 32, 64}[below(5)];
    for (unsigned count = below(3); helpers_ < count; ++helpers_) {
      text_ += "\nuint helper" + std::to_string(helpers_) + "(uint a, inout float x) {";
      writeBody(kReturns, {newQuery()}, 6);
      text_ += "\n  return a;\n}\n";
    }
    text_ += "\nvoid main() {\n  begin();\n  uint a = 7u;\n  float x = 0.25;";
    std::vector<std::string> queries{newQuery()};
    if (below(2)) queries.push_back(newQuery(true));
    writeBody(kUniform | (features_ & kBarriers ? 0u : kEndsMain), queries, 24);
    if (features_ & kNoSharing) text_ += "\n  if (inputs[0] == 0xdeadu) {" + readsOfAll_ + " }";
    text_ += "\n  finish(a, x);\n}\n";
    std::string constants =
        "const uint kSize = " + std::to_string(size) +
        "u;\nconst bool kExactTraversal = " + (features_ & kExactTraversal ? "true;" : "false;");
    return {constants + std::string(kPreamble) + declarations_ + text_, size};
  }

 private:
  struct Place {
    unsigned allowed;
    std::vector<std::string> idleQueries;
    unsigned depth = 0;       // of statements
    unsigned expression = 0;  // depth within the statement
    std::string query;
    std::string array = "table";
  };

  unsigned below(size_t limit) { return random_() % limit; }

  std::string declare(const std::string& type) {
    std::string name = "v" + std::to_string(variables_++);
    declarations_ += type + " " + name + ";\n";
    return name;
  }

  std::string newArray() {
    std::string name = declare("uint[5]");
    readsOfAll_ += " a += " + name + "[u0 % 5u];";
    return name;
  }

  std::string newQuery(bool isArray = false) {
    std::string name = isArray ? declare("rayQueryEXT[3]") + "[pick]" : declare("rayQueryEXT");
    readsOfAll_ += " a += committed(" + name + ");";
    return name;
  }

  void writeBody(unsigned permissions, const std::vector<std::string>& queries, int statements) {
    text_ += "\n  uint pick = 0u;";
    Place place{features_ | permissions | (helpers_ ? kCalls : 0u), queries};
    for (statementsLeft_ = statements; statementsLeft_ > 0;) writeStatement(place);
  }

  const Rule& choose(std::span<const Rule> rules, unsigned allowed) {
    std::vector<const Rule*> tickets;
    for (const Rule& rule : rules)
      if (rule.isAllowed(allowed)) tickets.insert(tickets.end(), rule.weight, &rule);
    return *tickets[below(tickets.size())];
  }

  void writeStatement(Place place) {
    bool nests = --statementsLeft_ > 0 && place.depth < 4;

    const Rule& rule = choose(
        kStatements, place.allowed | (nests ? kNests : 0u) | (place.idleQueries.empty() ? 0u : kIdleQuery));
    text_ += '\n' + std::string(2 * ++place.depth, ' ');
    if (rule.takesQuery()) {
      auto query = place.idleQueries.begin() + below(place.idleQueries.size());
      place.query = *query;
      place.idleQueries.erase(query);
      if (place.query.ends_with("[pick]")) expand("pick = $u % 3u; ", place);
    }
    expand(rule.text, place);
  }

  void writeBlock(Place place, unsigned granted, unsigned withdrawn) {
    place.allowed = (place.allowed | granted) & ~withdrawn;
    text_ += '{';
    for (unsigned count = 1 + below(3); count > 0; --count) writeStatement(place);
    text_ += " }";
  }

  void writeExpression(std::span<const Rule> rules, Place place) {
    expand(choose(rules, ++place.expression <= 2 ? kNests : 0u).text, place);
  }

  void expand(std::string_view text, Place place) {
    for (size_t i = 0; i < text.size(); ++i) {
      if (text[i] == '$')
        expand(text[++i], place);
      else
        text_ += text[i];
    }
  }

  void expand(char symbol, Place& place) {
    auto write = [&](const std::string& word) { text_ += word; };
    switch (symbol) {
      case 'u':
        return writeExpression(kIntegers, place);
      case 'f':
        return writeExpression(kFloats, place);
      case 'b':
        return writeExpression(kConditions, place);
      case 'w':
        return writeExpression(kUniformValues, place);
      case 'U':
        return write(std::array{"u0", "u1", "a"}[below(3)]);
      case 'F':
        return write(std::array{"f0", "x"}[below(2)]);
      case 'n':
        return write(std::to_string(below(10)) + "u");
      case 'i':
        return write("i" + std::to_string(place.depth));
      case 'h':
        return write("helper" + std::to_string(below(helpers_)));
      case 'q':
        return write(place.query);
      case 'T':
        return write(place.array);
      case 'A':
        place.array = newArray();
        return;
      case 'Q':
        place.idleQueries = {newQuery()};
        return;
      case 'S':
        return writeBlock(place, 0, kUniform);
      case 'L':
        return writeBlock(place, kBreaks | kContinues, kUniform);
      case 'K':
        return writeBlock(place, kBreaks, kUniform);
      default:
        return writeBlock(place, 0, 0);
    }
  }

  std::mt19937 random_;
  unsigned features_;
  std::string text_, declarations_, readsOfAll_;
  unsigned variables_ = 0;
  unsigned helpers_ = 0;
  int statementsLeft_ = 0;
};

}  // namespace

GeneratedShader generateShader(uint32_t seed, unsigned features) { return Generator(seed, features).run(); }

Scene generateScene(uint32_t seed) {
  SceneGenerator random(seed);
  Part opaque = random.looseTriangles(20), cutOut = random.sheet(3), balls;
  cutOut.flags = 0;
  for (float y : {-1.f, 0.f})
    for (float x : {-1.f, 0.f}) balls.boxes.push_back({{{x, y, -0.5f}, {x + 1, y + 1, 0.5f}}});
  return {
      {{opaque, cutOut}, {balls}},
      {{.mesh = 0},
       {.mesh = 0, .transform = {0, 0, 1, 0.25f, 2, 0, 0, 0, 0, -1, 0, 0.5f}, .mask = 2},
       {.mesh = 0, .transform = {1, 0, 0, -0.5f, 0, 0, 0.5f, 0, 0, 1, 0, 0}, .flags = abi::kInstanceNoOpaque},
       {.mesh = 1, .transform = translation(0.125f, 0, 0.25f)}}};
}

}  // namespace rl::test

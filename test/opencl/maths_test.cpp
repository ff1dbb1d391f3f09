// The maths, common and geometric functions against long double, within the error bounds of OpenCL C 3.0's
// section "Relative Error as ULPs".
#include <cmath>
#include <numbers>
#include <random>

#include "opencl/expressions.h"

namespace rl::test {
namespace {

using Real = long double;
constexpr Real kPi = std::numbers::pi_v<Real>;
constexpr Real kNan = NAN;

struct Case {
  const char* text;
  double ulps;  // 0.5 is correctly rounded
  Real (*exact)(Real x, Real y, Real z);
  bool (*applies)(Real x, Real y, Real z) = nullptr;
  bool signsZero = false;  // as `exact` does
};

#define OF(expression) \
  []([[maybe_unused]] Real x, [[maybe_unused]] Real y, [[maybe_unused]] Real z) -> Real { return expression; }
#define IF(expression) \
  []([[maybe_unused]] Real x, [[maybe_unused]] Real y, [[maybe_unused]] Real z) -> bool { return expression; }
#define UNARY(name, ulps) {#name "(x)", ulps, OF(std::name(x)), nullptr, true}
#define BINARY(name, ulps) {#name "(x, y)", ulps, OF(std::name(x, y)), nullptr, true}

Real sinPi(Real x) {
  Real rest = std::remainder(x, Real(2));
  return std::sin(kPi * (std::abs(rest) > 0.5 ? std::copysign(1, rest) - rest : rest));
}
Real cosPi(Real x) { return sinPi(0.5L - std::abs(std::remainder(x, Real(2)))); }

// What the kernel calls n.
int smallInteger(Real y) { return int(std::fmin(std::fmax(y, -40), 40)); }

Real rootN(Real x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return kNan;
  return std::copysign(std::pow(std::abs(x), 1 / Real(n)), n % 2 ? x : 1);
}

Real powR(Real x, Real y) {
  bool isInvalid =
      x < 0 || std::isunordered(x, y) || (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
  return isInvalid ? kNan : std::pow(std::abs(x), y);
}

Real fractionOf(Real x) {
  int exponent = 0;
  return std::frexp(x, &exponent);
}

bool isModerate(Real x, Real y, Real z) {
  return std::ranges::all_of(std::array{x, y, z}, [](Real v) { return v > 1e-4 && v < 1e4; });
}

// clang-format off
constexpr Case kElementwise[] = {
    {"x / y", 2.5, OF(x / y)}, UNARY(sqrt, 3), {"rsqrt(x)", 2, OF(1 / std::sqrt(x))}, UNARY(cbrt, 2), BINARY(hypot, 4),
    UNARY(sin, 4), UNARY(cos, 4), UNARY(tan, 5), 
    {"sincos(x, &part)", 4, OF(std::sin(x)), nullptr, true}, {"part", 4, OF(std::cos(x))},
    {"sinpi(x)", 4, OF(sinPi(x))}, {"cospi(x)", 4, OF(cosPi(x))},
    {"tanpi(x)", 6, OF(sinPi(x) / cosPi(x)), IF(cosPi(x) != 0)},
    UNARY(asin, 4), UNARY(acos, 4), UNARY(atan, 5), BINARY(atan2, 6),
    {"asinpi(x)", 5, OF(std::asin(x) / kPi), nullptr, true}, {"acospi(x)", 5, OF(std::acos(x) / kPi)},
    {"atanpi(x)", 5, OF(std::atan(x) / kPi), nullptr, true}, {"atan2pi(x, y)", 6, OF(std::atan2(x, y) / kPi)},
    UNARY(sinh, 4), UNARY(cosh, 4), UNARY(tanh, 5), UNARY(asinh, 4), UNARY(acosh, 4), UNARY(atanh, 5),
    UNARY(exp, 3), UNARY(exp2, 3), {"exp10(x)", 3, OF(std::pow(Real(10), x))}, UNARY(expm1, 3),
    UNARY(log, 3), UNARY(log2, 3), UNARY(log10, 3), UNARY(log1p, 2), UNARY(logb, 0),
    BINARY(pow, 16), {"powr(x, y)", 16, OF(powR(x, y))}, {"pown(x, n)", 16, OF(std::pow(x, smallInteger(y)))},
    {"rootn(x, n)", 16, OF(rootN(x, smallInteger(y)))},
    UNARY(erf, 16), UNARY(erfc, 16), UNARY(tgamma, 16), {"lgamma(x)", 16, OF(std::lgamma(x)), IF(x > 3)},
    UNARY(ceil, 0), UNARY(floor, 0), UNARY(trunc, 0), UNARY(rint, 0), UNARY(round, 0), UNARY(fabs, 0),
    BINARY(copysign, 0), {"fmin(x, y)", 0, OF(std::fmin(x, y))}, {"fmax(x, y)", 0, OF(std::fmax(x, y))},
    BINARY(fdim, 0.5), BINARY(fmod, 0), BINARY(remainder, 0),
    {"remquo(x, y, &whole)", 0, OF(std::remainder(x, y))}, {"fma(x, y, z)", 0.501, OF(std::fma(x, y, z))},
    {"ldexp(x, n)", 0.5, OF(std::ldexp(x, smallInteger(y)))}, {"frexp(x, &whole)", 0, OF(fractionOf(x))},
    {"CONVERT(whole)", 0, OF(std::logb(x) + 1), IF(std::isnormal(x))},
    {"CONVERT(ilogb(x))", 0, OF(std::logb(x)), IF(std::isnormal(x))},
    {"modf(x, &part)", 0, OF(std::modf(x, &y))}, {"part", 0, OF(std::trunc(x))},
    {"fract(x, &part)", 1, OF(std::isinf(x) ? 0 : x - std::floor(x))},
    {"maxmag(x, y)", 0, OF(std::abs(x) > std::abs(y) ? x : std::abs(y) > std::abs(x) ? y : std::fmax(x, y))},
    {"degrees(x)", 2, OF(x * 180 / kPi)}, {"radians(x)", 2, OF(x * kPi / 180)}, {"sign(x)", 0, OF((x > 0) - (x < 0))},
    {"step(x, y)", 0, OF(!(y < x))}, {"clamp(x, y, z)", 0, OF(std::fmin(std::fmax(x, y), z)), IF(y <= z)},
    {"mix(x, x + x, z)", 2, OF(x + x * z), isModerate}, {"mad(x, y, z)", 1.5, OF(x * y + z), isModerate},
    {"smoothstep((In)0, y, x)", 8, OF(x >= y ? 1 : x * x / (y * y) * (3 - 2 * x / y)), isModerate},
};

// The bounds are the specification's for three components. Operands are positive, so nothing cancels.
constexpr Case kGeometric[] = {
    {"dot(v, v.yzx)", 5, OF(x * y + y * z + z * x), isModerate},
    {"cross(v, (Vector)(z, x, -y)).y", 3, OF(z * z + x * y), isModerate},
    {"length(v)", 1.75, OF(std::sqrt(x * x + y * y + z * z)), IF(std::isfinite(x + y + z))},
    {"distance(v, -v)", 8.5, OF(2 * std::sqrt(x * x + y * y + z * z)), isModerate},
    {"normalize(v).y", 5, OF(y / std::sqrt(x * x + y * y + z * z)), IF(std::isfinite(x + y + z) && y != 0)},
};

// The specification gives native_ functions no bound, and the others this one.
constexpr Case kQuick[] = {
    {"half_sin(x)", 8192, OF(std::sin(x)), isModerate}, {"half_powr(x, y)", 8192, OF(std::pow(x, y)), isModerate},
    {"native_cos(x)", 8192, OF(std::cos(x)), IF(std::abs(x) < 1.5)},
    {"native_tan(x)", 8192, OF(std::tan(x)), IF(x > 0.1 && x < 1.5)},
    {"native_exp(x)", 8192, OF(std::exp(x)), IF(std::abs(x) < 80)},
    {"native_exp10(x)", 8192, OF(std::pow(10, x)), IF(std::abs(x) < 30)},
    {"native_log10(x)", 8192, OF(std::log10(x)), isModerate}, {"native_rsqrt(x)", 8192, OF(1 / std::sqrt(x)), isModerate},
    {"native_divide(x, y)", 8192, OF(x / y), isModerate},
    {"native_powr(x, y)", 8192, OF(std::pow(x, y)), IF(isModerate(x, y, z) && y < 8)},
    {"fast_length(v)", 8192, OF(std::sqrt(x * x + y * y + z * z)), isModerate},
    {"fast_normalize(v).x", 8192, OF(x / std::sqrt(x * x + y * y + z * z)), isModerate},
};
// clang-format on

// For each kind of operand.
int samples() {
  const char* setting = std::getenv("RAYLATHE_TEST_SAMPLES");
  return setting ? std::stoi(setting) : 200;
}

// All pairs of special values, then numbers of ever wider ranges.
template <class T>
std::vector<Operands<T>> makeOperands() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> special{
      0,        0.5, 1, 2, 3, 2.5, T(kPi / 2), T(kPi), Limits::denorm_min(), Limits::min(), Limits::max(),
      INFINITY, NAN};
  for (T x : std::vector(special)) special.push_back(-x);
  std::vector<Operands<T>> operands;
  for (T x : special)
    for (T y : special) operands.push_back({x, y, special[operands.size() % 7]});
  std::mt19937 random(1);
  for (int range : {1, 3, 7, 12, 30, Limits::max_exponent + Limits::digits}) {
    auto next = [&] {
      return std::ldexp(std::uniform_real_distribution<T>(-1, 1)(random),
                        std::uniform_int_distribution(-range, range)(random));
    };
    for (int i = 0; i < samples(); ++i) operands.push_back({next(), next(), next()});
  }
  // Cancellation is worst near multiples of pi / 2, and in large powers of numbers near 1.
  for (int i = 0; i < samples(); ++i) {
    operands.push_back({T(kPi / 2 * (random() % 30000)), 1, 1});
    T base = std::uniform_real_distribution<T>(0.5, 2)(random);
    operands.push_back({base, std::uniform_real_distribution<T>(-120, 120)(random) / std::log2(base), 1});
  }
  return operands;
}

// Infinity counts as the power of two after the largest number.
template <class T>
Real errorInUlps(T actual, Real exact) {
  using Limits = std::numeric_limits<T>;
  if (std::isunordered(actual, exact)) return std::isnan(actual) && std::isnan(exact) ? 0 : INFINITY;
  Real end = std::ldexp(Real(1), Limits::max_exponent);
  exact = std::clamp(exact, -end, end);
  int exponent = std::clamp(std::ilogb(exact), Limits::min_exponent - 1, Limits::max_exponent - 1);
  return std::ldexp(std::abs(std::clamp<Real>(actual, -end, end) - exact), Limits::digits - 1 - exponent);
}

// With several lanes, each holds the operands of another row.
template <class T, size_t kLanes = 1>
void check(KernelRig& rig, std::span<const Case> cases) {
  std::string scalar = sizeof(T) == 4 ? "float" : "double", lanes = kLanes > 1 ? std::to_string(kLanes) : "";
  Expressions expressions{scalar + lanes, scalar + lanes};
  for (const Case& each : cases) expressions.texts.emplace_back(each.text);
  expressions.declarations = "#define CONVERT convert_" + scalar + lanes + "\nIn part; int" + lanes +
                             " whole, n = convert_int" + lanes + "(fmin(fmax(y, (In)-40), (In)40));";
  if (kLanes == 1)
    expressions.declarations += "typedef " + scalar + "3 Vector; Vector v = (Vector)(x, y, z);";

  using Lanes = std::array<T, kLanes>;
  std::vector<Operands<T>> operands = makeOperands<T>();
  std::vector<Operands<Lanes>> packed(operands.size() / kLanes);
  for (size_t i = 0; i < packed.size() * kLanes; ++i) {
    auto& [x, y, z] = packed[i / kLanes];
    std::tie(x[i % kLanes], y[i % kLanes], z[i % kLanes]) =
        std::tie(operands[i].x, operands[i].y, operands[i].z);
  }
  std::span results = evaluate<Lanes>(rig, expressions, packed);
  for (const Case& each : cases) {
    for (size_t i = 0; i < packed.size() * kLanes; ++i) {
      auto [x, y, z] = operands[i];
      if (each.applies && !each.applies(x, y, z)) continue;
      T actual = results[i / kLanes * cases.size() + (&each - cases.data())][i % kLanes];
      Real exact = each.exact(x, y, z), error = errorInUlps(actual, exact);
      bool hasWrongZero = each.signsZero && exact == 0 && std::signbit(actual) != std::signbit(exact);
      if (error <= each.ulps && !hasWrongZero) continue;
      ADD_FAILURE() << each.text << " of " << std::hexfloat << x << ", " << y << ", " << z << " is " << actual
                    << " and not " << double(exact) << ": " << std::defaultfloat << error << " ulps";
      break;
    }
  }
}

RL_KERNEL_SUITE(Maths);

TEST_P(Maths, Floats) { check<float>(rig, kElementwise); }
TEST_P(Maths, Doubles) { check<double>(rig, kElementwise); }
TEST_P(Maths, QuickFunctions) { check<float>(rig, kQuick); }

TEST_P(Maths, Geometry) {
  check<float>(rig, kGeometric);
  check<double>(rig, kGeometric);
}

TEST(VectorMaths, IsThatOfEachLane) {
  KernelRig rig(Target::Scalar);
  check<float, 2>(rig, kElementwise);
  check<double, 2>(rig, kElementwise);
}

}  // namespace
}  // namespace rl::test

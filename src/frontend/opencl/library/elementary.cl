// The commonest functions of floats. libclc's read tables, which costs a vector a load for each lane. These
// use Taylor series on a reduced argument.
#include "overloads.h"

// Adding this rounds to an integer, which is then the low bits of the sum.
#define ROUNDER 0x1.8p23f

static float polynomial(float x, float c0, float c1, float c2, float c3) {
  return fma(fma(fma(c3, x, c2), x, c1), x, c0);
}

// NaN stays.
static float limit(float x, float bound) { return x > bound ? bound : x < -bound ? -bound : x; }

// --- Exponentials.

// e^r * 2^k, for |r| up to ln(2) / 2 and rounded = k + ROUNDER. Two factors reach the denormals.
static float scaled_exp(float r, float rounded) {
  float series = polynomial(r, 1, 1, 0.5f,
                            polynomial(r, 1.0f / 6, 1.0f / 24, 1.0f / 120, fma(r, 1.0f / 5040, 1.0f / 720)));
  int k = as_int(rounded) - as_int(ROUNDER), first = k >> 1;
  return series * as_float((first + 127) << 23) * as_float((k - first + 127) << 23);
}

// 2^(head + tail)
static float exp2_of_sum(float head, float tail) {
  head = limit(head, 200);
  float rounded = head + ROUNDER;
  return scaled_exp((head - (rounded - ROUNDER) + tail) * M_LN2_F, rounded);
}

float OVERLOAD exp2(float x) { return exp2_of_sum(x, -0.0f); }

float OVERLOAD exp(float x) {
  x = limit(x, 130);
  float rounded = fma(x, M_LOG2E_F, ROUNDER), k = rounded - ROUNDER;
  return scaled_exp(fma(k, (float)(M_LN2_F - M_LN2), fma(k, -M_LN2_F, x)), rounded);
}

// --- Logarithms.

// x = (1 + f) * 2^exponent with 1 + f within a factor of sqrt(2) of 1, and ln(1 + f) = s * (2 + excess).
typedef struct {
  float exponent, f, s, excess;
} Reduced;

static Reduced reduce(float x) {
  bool is_denormal = x < FLT_MIN;
  int distance = as_int(is_denormal ? x * 0x1p23f : x) - as_int(M_SQRT1_2_F);
  float f = as_float((distance & 0x7fffff) + as_int(M_SQRT1_2_F)) - 1, s = f / (2 + f), square = s * s;
  float series = polynomial(square, 2.0f / 3, 2.0f / 5, 2.0f / 7, fma(square, 2.0f / 11, 2.0f / 9));
  return (Reduced){(distance >> 23) - (is_denormal ? 23 : 0), f, s, square * series};
}

// As 2 * s = f - s * f.
static float log_of_fraction(Reduced r) { return fma(r.s, r.excess - r.f, r.f); }

static float unless_special(float x, float logarithm) {
  return x > 0 && x < INFINITY ? logarithm : x == 0 ? -INFINITY : x < 0 ? NAN : x;
}

float OVERLOAD log(float x) {
  Reduced r = reduce(x);
  return unless_special(x, fma(r.exponent, M_LN2_F, log_of_fraction(r)));
}

float OVERLOAD log2(float x) {
  Reduced r = reduce(x);
  return unless_special(x, fma(log_of_fraction(r), M_LOG2E_F, r.exponent));
}

// --- Powers. A float2 is the sum of its halves, with about 30 good bits.

// |a| is the larger, or zero.
static float2 exact_sum(float a, float b) { return (float2)(a + b, a - (a + b) + b); }

static float2 precise_log2(float x) {
  Reduced r = reduce(x);
  float remainder = fma(-r.s, r.f, fma(-2.0f, r.s, r.f));
  // 1 - s is 2 / (2 + f).
  float2 natural = exact_sum(2 * r.s, fma(r.s, r.excess, remainder * (1 - r.s)));
  float head = natural.x * M_LOG2E_F;
  float tail = fma(natural.y, M_LOG2E_F,
                   fma(natural.x, (float)(M_LOG2E - M_LOG2E_F), fma(natural.x, M_LOG2E_F, -head)));
  float2 sum = exact_sum(r.exponent, head);
  return (float2)(unless_special(x, sum.x), sum.y + tail);
}

float OVERLOAD powr(float x, float y) {
  float2 logarithm = precise_log2(x);
  float head = y * logarithm.x;
  return exp2_of_sum(head, fabs(head) < 200 ? fma(y, logarithm.y, fma(y, logarithm.x, -head)) : 0);
}

float OVERLOAD pow(float x, float y) {
  bool is_whole = rint(y) == y, is_odd = is_whole && rint(y * 0.5f) != y * 0.5f;
  float size = powr(fabs(x), y);
  if (y == 0 || x == 1 || (x == -1 && is_whole)) size = 1;
  return x < 0 && x > -INFINITY && !is_whole ? NAN : is_odd ? copysign(size, x) : size;
}

// --- Trigonometry.

float OVERLOAD libclc_sincos(float x, private float* cosine) LIBCLC("_Z6sincosfPf");

// Three floats hold enough of pi / 2 for angles up to this size.
#define LARGE_ANGLE 0x1p15f

float OVERLOAD sincos(float x, private float* cosine) {
  float size = fabs(x);
  if (size > LARGE_ANGLE) return libclc_sincos(x, cosine);
  float rounded = fma(size, M_2_PI_F, ROUNDER), k = rounded - ROUNDER;
  float r = fma(k, 0x1.ee59dap-50f, fma(k, 0x1.777a5cp-25f, fma(k, -M_PI_2_F, size))), square = r * r;
  float s = fma(r * square, polynomial(square, -1.0f / 6, 1.0f / 120, -1.0f / 5040, 1.0f / 362880), r);
  float c = fma(square,
                polynomial(square, -0.5f, 1.0f / 24, -1.0f / 720, fma(square, -1.0f / 3628800, 1.0f / 40320)),
                1.0f);
  uint quadrant = as_uint(rounded), sign = 1u << 31;
  *cosine = as_float(as_uint(quadrant & 1 ? s : c) ^ ((quadrant + 1) << 30 & sign));
  return as_float(as_uint(quadrant & 1 ? c : s) ^ ((quadrant << 30 ^ as_uint(x)) & sign));
}

float OVERLOAD sin(float x) {
  float cosine;
  return sincos(x, &cosine);
}

float OVERLOAD cos(float x) {
  float cosine;
  sincos(x, &cosine);
  return cosine;
}

float OVERLOAD tan(float x) {
  float cosine, sine = sincos(x, &cosine);
  return sine / cosine;
}

UNARY(float, exp)
UNARY(float, exp2)
UNARY(float, log)
UNARY(float, log2)
UNARY(float, sin)
UNARY(float, cos)
UNARY(float, tan)
FOR_EACH_WIDTH(SPLIT_WITH_OUTPUT, float, sincos)
BINARY(float, float, pow)
BINARY(float, float, powr)

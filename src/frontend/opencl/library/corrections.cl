// Functions that libclc 22 lacks, or in which it misses OpenCL's bounds.
#include "overloads.h"

cl_mem_fence_flags OVERLOAD get_fence(const void* pointer) {
  return to_local(pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}
cl_mem_fence_flags OVERLOAD get_fence(void* pointer) { return get_fence((const void*)pointer); }

// --- libclc's loses denormals and NaN. The shader library's does not.

float rl_ldexp(float x, int exponent);
double rl_ldexp_f64(double x, int exponent);
float OVERLOAD ldexp(float x, int exponent) { return rl_ldexp(x, exponent); }
double OVERLOAD ldexp(double x, int exponent) { return rl_ldexp_f64(x, exponent); }
BINARY(float, int, ldexp)
BINARY(double, int, ldexp)

#define LDEXP_BY_SCALAR(N, A, B, T) \
  T##N OVERLOAD ldexp(T##N x, int exponent) { return ldexp(x, (int##N)exponent); }
FOR_EACH_WIDTH(LDEXP_BY_SCALAR, float)
FOR_EACH_WIDTH(LDEXP_BY_SCALAR, double)

// --- libclc's overflows for a huge exponent. Any base but 1 has reached zero or infinity by this even one.

double OVERLOAD libclc_pow(double x, double y) LIBCLC("_Z3powdd");
double OVERLOAD libclc_powr(double x, double y) LIBCLC("_Z4powrdd");
static double moderate(double y) { return fabs(y) > 0x1p70 && isfinite(y) ? copysign(0x1p70, y) : y; }
double OVERLOAD pow(double x, double y) { return libclc_pow(x, moderate(y)); }
double OVERLOAD powr(double x, double y) { return libclc_powr(x, moderate(y)); }
BINARY(double, double, pow)
BINARY(double, double, powr)

// --- libclc's lose the sign of zero.

#define KEEP_ZERO(NAME, LENGTH)                                           \
  double OVERLOAD libclc_##NAME(double x) LIBCLC("_Z" #LENGTH #NAME "d"); \
  double OVERLOAD NAME(double x) {                                        \
    double result = libclc_##NAME(x);                                     \
    return x == 0 ? x : result;                                           \
  }                                                                       \
  UNARY(double, NAME)

KEEP_ZERO(sin, 3)
KEEP_ZERO(tan, 3)
KEEP_ZERO(asin, 4)
KEEP_ZERO(atan, 4)
KEEP_ZERO(expm1, 5)
KEEP_ZERO(erf, 3)
KEEP_ZERO(asinpi, 6)
KEEP_ZERO(atanpi, 6)

double OVERLOAD libclc_sincos(double x, private double* cosine) LIBCLC("_Z6sincosdPd");
double OVERLOAD sincos(double x, private double* cosine) {
  double sine = libclc_sincos(x, cosine);
  return x == 0 ? x : sine;
}
FOR_EACH_WIDTH(SPLIT_WITH_OUTPUT, double, sincos)

// --- libclc's is exp(lgamma(x)), which magnifies the error of lgamma.

// Stirling's series, after a shift that makes it converge. The result is factor * root * root, so that no
// part overflows.
static double gamma_factor(double x, private double* root) {
  double steps = fmax(ceil(12 - x), 0), product = 1;
  for (double step = 0; step < steps; ++step) product *= x + step;
  double y = x + steps, lost = x - (y - steps);
  // The Bernoulli numbers B(2n) over 2n (2n - 1), from the last.
  const double terms[] = {1.0 / 156,  -691.0 / 360360, 1.0 / 1188, -1.0 / 1680,
                          1.0 / 1260, -1.0 / 360,      1.0 / 12};
  double series = 0, square = 1 / (y * y);
  for (int i = 0; i < 7; ++i) series = fma(series, square, terms[i]);
  *root = pow(y, 0.5 * y - 0.25);
  double factor = 2.5066282746310005 * exp(-y);  // sqrt(2 pi)
  return fma(factor, expm1(fma(lost, log(y), series / y)), factor) / product;
}

double OVERLOAD tgamma(double x) {
  if (fabs(x) < 0x1p-60) return 1 / x;
  if (x != x || (x < 0 && rint(x) == x)) return NAN;
  double root, factor = gamma_factor(fmin(fabs(x), 200), &root);
  return x > 0 ? factor * root * root : -M_PI / (x * sinpi(x) * factor) / root / root;
}
UNARY(double, tgamma)

// --- libclc's for floats go wrong near the denormals.

float OVERLOAD tgamma(float x) { return tgamma((double)x); }
float OVERLOAD erfc(float x) { return erfc((double)x); }
float OVERLOAD rootn(float x, int n) { return rootn((double)x, n); }
float OVERLOAD fmod(float x, float y) { return fmod((double)x, (double)y); }
float OVERLOAD remainder(float x, float y) { return remainder((double)x, (double)y); }
float OVERLOAD remquo(float x, float y, private int* quotient) {
  return remquo((double)x, (double)y, (int*)quotient);
}
UNARY(float, tgamma)
UNARY(float, erfc)
BINARY(float, int, rootn)
BINARY(float, float, fmod)
BINARY(float, float, remainder)

#define REMQUO(N, A, B, T)                                                                        \
  T##N OVERLOAD remquo(T##N x, T##N y, private int##N* quotient) {                                \
    return convert_##T##N(remquo(convert_double##N(x), convert_double##N(y), (int##N*)quotient)); \
  }
FOR_EACH_WIDTH(REMQUO, float)

// --- libclc's saturates a product of zero and a negative number.

long OVERLOAD mad_sat(long x, long y, long z) {
  ulong low = (ulong)x * y + z;
  long high = mul_hi(x, y) + (z >> 63) + (low < (ulong)z);
  return high == (long)low >> 63 ? low : high < 0 ? LONG_MIN : LONG_MAX;
}

#define MAD_SAT(N, A, B, T)                                        \
  T##N OVERLOAD mad_sat(T##N a, T##N b, T##N c) {                  \
    return (T##N)(mad_sat(a.A, b.A, c.A), mad_sat(a.B, b.B, c.B)); \
  }
FOR_EACH_WIDTH(MAD_SAT, long)

// --- libclc's round the smallest numbers to zero. A wrong nearest half is one step from the right one.

#define STORE_HALVES(N, A, B, T, MODE)                                                        \
  void OVERLOAD vstore_half##N##MODE(T##N x, size_t offset, private half* p) {                \
    _Pragma("unroll") for (int i = 0; i < N; ++i) vstore_half##MODE(x[i], offset * N + i, p); \
  }                                                                                           \
  void OVERLOAD vstorea_half##N##MODE(T##N x, size_t offset, private half* p) {               \
    vstore_half##N##MODE(x, 0, p + offset * vec_step(x));                                     \
  }

#define STORE_HALF(T, MODE, DIRECTION)                                   \
  void OVERLOAD vstore_half##MODE(T x, size_t offset, private half* p) { \
    short bits;                                                          \
    vstore_half(x, 0, (private half*)&bits);                             \
    if (DIRECTION * vload_half(0, (private half*)&bits) < DIRECTION * x) \
      bits += bits < 0 ? -DIRECTION : DIRECTION;                         \
    ((private short*)p)[offset] = bits;                                  \
  }                                                                      \
  FOR_EACH_WIDTH(STORE_HALVES, T, MODE)

STORE_HALF(float, _rtp, 1)
STORE_HALF(float, _rtn, -1)
STORE_HALF(double, _rtp, 1)
STORE_HALF(double, _rtn, -1)

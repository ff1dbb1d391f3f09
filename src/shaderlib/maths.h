// The functions of GLSL.std.450 that LLVM cannot lower on every target. Each meets Vulkan's precision table,
// is defined for every input, and has no branch.
#pragma once

#include <stdint.h>

extern "C" {

float rl_sin(float x);
float rl_cos(float x);
float rl_tan(float x);
float rl_asin(float x);
float rl_acos(float x);
float rl_atan(float x);
float rl_atan2(float y, float x);

float rl_sinh(float x);
float rl_cosh(float x);
float rl_tanh(float x);
float rl_asinh(float x);
float rl_acosh(float x);
float rl_atanh(float x);

float rl_exp(float x);
float rl_exp2(float x);
float rl_log(float x);
float rl_log2(float x);
float rl_pow(float x, float y);

float rl_ldexp(float x, int32_t exponent);
double rl_ldexp_f64(double x, int32_t exponent);
// Zero, infinity and NaN come back unchanged, with an exponent of 0.
float rl_frexp(float x, int32_t* exponent);
double rl_frexp_f64(double x, int32_t* exponent);
}

// Lengths of floats with one rare branch, to libclc's code for squares that leave the range.
#include "overloads.h"

// Is it from 2^-100 to the largest float?
static bool is_moderate(float square) {
  return as_uint(square) - as_uint(0x1p-100f) < as_uint(INFINITY) - as_uint(0x1p-100f);
}

#define DEFINE_LENGTHS(N)                                                          \
  float OVERLOAD libclc_length(float##N v) LIBCLC("_Z6lengthDv" #N "_f");          \
  float##N OVERLOAD libclc_normalize(float##N v) LIBCLC("_Z9normalizeDv" #N "_f"); \
  float OVERLOAD length(float##N v) {                                              \
    float square = dot(v, v), result = sqrt(square);                               \
    if (!is_moderate(square)) result = libclc_length(v);                           \
    return result;                                                                 \
  }                                                                                \
  float##N OVERLOAD normalize(float##N v) {                                        \
    float square = dot(v, v);                                                      \
    float##N result = v * (1 / sqrt(square));                                      \
    if (!is_moderate(square)) result = libclc_normalize(v);                        \
    return result;                                                                 \
  }                                                                                \
  float OVERLOAD distance(float##N a, float##N b) { return length(a - b); }

DEFINE_LENGTHS(2)
DEFINE_LENGTHS(3)
DEFINE_LENGTHS(4)

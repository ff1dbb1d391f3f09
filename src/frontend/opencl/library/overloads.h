// The built-in functions in this folder take precedence over libclc's. An overload for a private pointer
// serves every address space.
#pragma once

// clang's implicit declarations of a name vanish once a program declares one overload of it.
#include <opencl-c.h>

#define OVERLOAD __attribute__((overloadable))

// Ends a declaration that names libclc's function although we replace it.
#define LIBCLC(MANGLED) __asm__("libclc." MANGLED)

// SPLIT(width, first half, second half, ...) for each width of vector.
#define FOR_EACH_WIDTH(SPLIT, ...) \
  SPLIT(2, x, y, __VA_ARGS__)      \
  SPLIT(3, xy, z, __VA_ARGS__)     \
  SPLIT(4, lo, hi, __VA_ARGS__)    \
  SPLIT(8, lo, hi, __VA_ARGS__)    \
  SPLIT(16, lo, hi, __VA_ARGS__)

#define SPLIT_UNARY(N, A, B, T, NAME) \
  T##N OVERLOAD NAME(T##N a) { return (T##N)(NAME(a.A), NAME(a.B)); }
#define SPLIT_BINARY(N, A, B, T, U, NAME) \
  T##N OVERLOAD NAME(T##N a, U##N b) { return (T##N)(NAME(a.A, b.A), NAME(a.B, b.B)); }
#define SPLIT_WITH_OUTPUT(N, A, B, T, NAME)                      \
  T##N OVERLOAD NAME(T##N a, private T##N* output) {             \
    __typeof__(a.A) first;                                       \
    __typeof__(a.B) second;                                      \
    T##N result = (T##N)(NAME(a.A, &first), NAME(a.B, &second)); \
    *output = (T##N)(first, second);                             \
    return result;                                               \
  }

// These define a function for vectors by that for scalars.
#define UNARY(T, NAME) FOR_EACH_WIDTH(SPLIT_UNARY, T, NAME)
#define BINARY(T, U, NAME) FOR_EACH_WIDTH(SPLIT_BINARY, T, U, NAME)

// Runs one DXIL shader that is written as LLVM text, with three abbreviations:
//
//   call T @dx.NAME(...)    calls dx.op.NAME, which is declared for it. %H is the type of handles, and
//                           %R.T that of four components with a status
//   emit T INSTRUCTION      appends the instruction's result to the thread's results
//   emit4 T CALL            appends the first four components of the call's %R.T
//
// %id is the thread's number, and a resource's register is the name of its handle, as in %t1.
#pragma once

#include <bit>
#include <cstring>

#include "library/fixture.h"

namespace raylathe::test {

// The bits of values, extended with zeros.
using Row = std::vector<uint64_t>;

template <class T>
uint64_t bitsOf(T value) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

Row row(auto... values) { return {bitsOf(values)...}; }

inline float floatOf(uint64_t bits) { return std::bit_cast<float>(uint32_t(bits)); }

std::string text(const auto&... parts) { return (std::ostringstream() << ... << parts).str(); }

// The values of these two are DXIL's.
enum Shape {
  k1D = 1,
  k2D,
  k2DMultisampled,
  k3D,
  kCube,
  k1DArray,
  k2DArray,
  k2DMultisampledArray,
  kCubeArray,
  kTyped,
  kRaw,
  kStructured,
  kConstants,
  kSampler,
  kTextureBuffer,
  kScene
};
enum Kind { kPixel, kCompute = 5, kRayGeneration = 7, kIntersection, kAnyHit, kClosestHit, kMiss, kCallable };

struct Slot {
  std::string place;  // such as "t1"; u0 takes the results
  Shape shape;
  uint32_t detail = 0;  // a stride, the size of constants, or the type of components
  uint32_t count = 1;
  bool hasCounter = false;
};

struct Module {
  std::string body;
  std::vector<Slot> slots = {};
  std::string globals = {};
  std::array<uint32_t, 2> workgroup = {8, 1};
  Kind kind = kCompute;  // any other takes %payload and %attributes, of 8 bytes each, if its kind does
  std::string properties = {};
  std::string attributes = {};
  bool hasNative16Bits = true;
  uint32_t minorModel = 6;
  uint32_t firstResult = 0;
  std::string types = {};

  Result<Shader> read() const;
};

class Translation : public Library, public testing::WithParamInterface<const char*> {
 protected:
  Translation() { device = Device::open({.target = GetParam(), .threads = 1}).value(); }

  // The first `count` results of each thread, or else all that the module emits.
  std::vector<Row> run(const Program& program, const Extent& size, size_t count, Arguments arguments) const;
  std::vector<Row> run(const Module& module, const Extent& size, Arguments arguments = {}) const;

  // Such a buffer has no type that a parameter could refuse.
  template <class T>
  Buffer holding(const std::vector<T>& values) const {
    Buffer buffer = Buffer::create(device, values.size() * sizeof(T)).value();
    buffer.write(values).value();
    return buffer;
  }
};

}  // namespace raylathe::test

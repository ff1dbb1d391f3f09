// A buffer as a run of elements, and how the numbers of an array map to them.
#pragma once

#include <optional>

#include "files/files.h"
#include "files/npy.h"
#include "raylathe/parameter.h"

namespace rl::tool {

struct Elements {
  raylathe::DataType type;  // opaque if its layout is not known
  uint64_t stride = 0;      // 0 if not even its size is
  uint64_t count = 0;       // 0 for any number
};

// A block that is not just one array is a single element, and so is a value.
Elements elementsOf(const raylathe::Parameter& parameter);

// Refuses a size that is no whole number of elements, or not the number declared.
Status checkSize(const Elements& elements, uint64_t size);

// Refuses a name like a.npz or a.csv, whose format would be mistaken for raw numbers. Bytes may be anything.
Status checkFormat(const Path& path, const Elements& elements);

// An array with no bytes yet, for elements in the given shape: vectors add an axis, and structures have no
// gaps.
Array arrayFor(const Elements& elements, Shape shape);

// Where each element's numbers are in an array, and where in a buffer.
class Mapping {
 public:
  // Fails unless the array's type and its last sides fit the elements.
  static Result<Mapping> between(const Array& array, const Elements& elements);

  uint64_t bufferSize() const { return count_ * bufferStride_; }
  std::string toBuffer(std::string arrayBytes) const;
  std::string toArray(std::string bufferBytes) const;

 private:
  struct Run {
    uint64_t inArray, inBuffer, size;
  };

  Status pairNumbers(const Array& array, const Elements& elements);
  void add(Run run);
  bool changesNothing() const;

  std::vector<Run> runs_;
  uint64_t count_ = 0, arrayStride_ = 0, bufferStride_ = 0;
};

// Reads a .npy file, or else raw bytes, for the elements.
struct LoadedArray {
  std::string bufferBytes;
  std::optional<Array> form;  // the type and shape of a .npy file
};
Result<LoadedArray> loadArray(const Path& path, const Elements& elements);

}  // namespace rl::tool

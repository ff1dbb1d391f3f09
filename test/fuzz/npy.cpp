// NumPy's files.
#include "files/npy.h"

#include "fuzz/target.h"

namespace rl::fuzz {
namespace {

std::string file(const std::string& header, size_t dataSize) {
  return std::string(tool::kNpyMagic) + '\1' + '\0' + char(header.size()) + '\0' + header +
         std::string(dataSize, 'x');
}

std::vector<std::string> examples() {
  return {file("{'descr': '<f4', 'fortran_order': False, 'shape': (3,), }", 12),
          file("{'descr': '>i2', 'fortran_order': True, 'shape': (2L, 3L), }", 12),
          file("{'descr': [(('title', 'a'), '>u2', (2, 1)), ('', '|V2'), ('b\\'', [('c', '|b1')], (2,))], "
               "'fortran_order': True, 'shape': (1, 2), }",
               16)};
}

bool accepts(std::string_view input) {
  const Result<tool::Array> array = tool::decodeNpy(std::string(input));
  if (!array) return false;
  const Result<tool::Array> again = tool::decodeNpy(tool::npyHeader(*array) + array->bytes);
  if (!again) expect(false, "an array that was written cannot be read: " + again.error().message);
  expect(again->shape == array->shape && again->bytes == array->bytes, "an array changes on being written");
  return true;
}

}  // namespace

const Target kTarget{RL_FUZZ_TARGET, examples, accepts};

}  // namespace rl::fuzz

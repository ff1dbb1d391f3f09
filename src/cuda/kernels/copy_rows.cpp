// Copies boxes of bytes whose rows are not contiguous.
#include "abi/rows.h"

namespace {

using rl::abi::RowCounts;
using rl::abi::Rows;

template <class Unit>
void copyUnits(const Rows& to, const Rows& from, const RowCounts& counts) {
  uint64_t unitsInRow = counts.rowSize / sizeof(Unit);
  uint64_t blockSize = __nvvm_read_ptx_sreg_ntid_x();
  for (uint64_t i = __nvvm_read_ptx_sreg_ctaid_x() * blockSize + __nvvm_read_ptx_sreg_tid_x();
       i < unitsInRow * counts.rows * counts.planes; i += __nvvm_read_ptx_sreg_nctaid_x() * blockSize) {
    uint64_t unit = i % unitsInRow, line = i / unitsInRow;
    uint32_t row = line % counts.rows, plane = line / counts.rows;
    reinterpret_cast<Unit*>(to.at(plane, row))[unit] =
        reinterpret_cast<const Unit*>(from.at(plane, row))[unit];
  }
}

uint64_t strayBits(const Rows& rows) { return rows.address | rows.rowPitch | rows.planePitch; }

}  // namespace

extern "C" [[clang::nvptx_kernel]] void copyRows(Rows to, Rows from, RowCounts counts) {
  if ((strayBits(to) | strayBits(from) | counts.rowSize) % sizeof(uint32_t) == 0)
    copyUnits<uint32_t>(to, from, counts);
  else
    copyUnits<uint8_t>(to, from, counts);
}

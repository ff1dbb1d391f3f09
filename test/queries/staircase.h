// A scene whose hits can be worked out by eye, and a way to compare what each invocation saw with them.
#pragma once

#include <gmock/gmock.h>

#include <functional>

#include "support/rig.h"
#include "support/rows.h"
#include "support/scene.h"

namespace rl::test {

// Bits 0 to `last`: the triangles that lane `last` meets.
constexpr int bitsUpTo(int last) { return (2 << last) - 1; }

// Rays run along z from (lane + 0.5, y, 0), for lanes 0 to 7.
//   y = 0:    lane n meets the non-opaque triangles 0 to n, and triangle k is at t = 8 - k.
//   y = 200:  every lane meets one box, from t = 2 to 3.
class Staircase : public testing::TestWithParam<Target> {
 protected:
  // Runs `code` after the declarations in staircase.cpp. `expected` gives what an invocation passes to
  // emit(), from its index in the workgroup.
  static void check(const std::string& code, const std::function<Row(int)>& expected,
                    uint32_t workgroupSize = 16);
};

}  // namespace rl::test

// Ballots, shuffles and scans, and what is made of them. A subgroup has at most 32 lanes.
#pragma once

#include "frontend/common/scalars.h"
#include "ir/views.h"

namespace rl::frontend {

Scalar lane(Builder& b);
Scalar firstLane(Builder& b);
Scalar isFirstLane(Builder& b);
// The lane `index`, modulo `size`, of this lane's cluster of `size`, which is a power of two.
Scalar laneInCluster(Builder& b, Scalar index, Scalar size);

Scalar ballot(Builder& b, Scalar predicate);
Scalar all(Builder& b, Scalar predicate);
Scalar any(Builder& b, Scalar predicate);
Scalar allEqual(Builder& b, const Leaves& leaves);

Leaves shuffle(Builder& b, const Leaves& leaves, Scalar source);
// A `clusterSize` of 0 is the whole subgroup.
Scalar scanLanes(Builder& b, Scalar x, ir::ScanOperator scanOperator, ir::ScanKind kind,
                 uint32_t clusterSize = 0);

}  // namespace rl::frontend

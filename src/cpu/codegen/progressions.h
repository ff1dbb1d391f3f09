// Finds the integers and addresses that rise by a constant step from each lane to the next, so that a batch
// can reach memory from one scalar address.
//
// Sums, products and casts of such values are followed exactly. For the rest, such as a clamp, a remainder or
// a phi, the step is guessed and the lanes are compared with it at run time. A wrong guess costs only time.
#pragma once

#include <map>

#include "cpu/codegen/wide_values.h"

namespace rl::cpu {

// A batch is made of rows, as its workgroup is. If `holds` is true, active lane i of row r has the value
// starts[r] + i * step.
struct Progression {
  int64_t step = 0;
  llvm::SmallVector<llvm::Value*, 2> starts;
  llvm::Value* holds = nullptr;
  std::optional<uint64_t> ceiling = {};  // if `holds`, rows rise to at most this, even in idle lanes
};

// The step of what has been spilled at each offset of the frame, as a guess for later continuations.
using SpillSteps = std::map<int64_t, int64_t>;

class Progressions {
 public:
  // With rows of no lanes, nothing is found.
  Progressions(WideBuilder& builder, const Divergence& divergence, WideValues& values, unsigned rowLanes,
               SpillSteps& spills)
      : builder_(builder), divergence_(divergence), values_(values), rowLanes_(rowLanes), spills_(spills) {}

  unsigned rowLanes() const { return rowLanes_; }

  // Takes an instruction that has just been widened. What it emits is dead code unless an access uses it.
  void follow(llvm::Instruction& instruction, llvm::Value* mask);

  std::optional<Progression> of(llvm::Value* value) const;

  // A scalar that is true only if the comparison is false for all active lanes. Null if there is none.
  llvm::Value* failsInEveryLane(llvm::ICmpInst& comparison);

 private:
  unsigned rows() const { return builder_.lanes() / rowLanes_; }
  std::optional<int64_t> stepOf(llvm::Value* value) const;

  std::optional<int64_t> exactStep(llvm::Instruction& instruction) const;
  std::optional<int64_t> guessedStep(llvm::Instruction& instruction) const;
  std::optional<uint64_t> ceilingOf(llvm::Instruction& instruction) const;
  void noteSpill(llvm::StoreInst& store);

  std::optional<Progression> derive(llvm::Instruction& instruction, llvm::Value* mask);
  Progression onStarts(llvm::Instruction& instruction, int64_t step);
  Progression extend(llvm::CastInst& extension, Progression narrow);
  Progression choose(llvm::SelectInst& select, Progression chosen, llvm::Value* mask);
  Progression unclamped(Progression index, uint64_t limit);
  Progression measure(llvm::Instruction& instruction, int64_t step, llvm::Value* mask);

  // Requires that no row wraps round, and gives the highest value of each.
  llvm::SmallVector<llvm::Value*, 2> requireOrder(Progression& progression, bool isSigned);
  void require(Progression& progression, llvm::Value* condition);
  llvm::Value* holdsInActiveLanes(llvm::Value* condition, llvm::Value* mask);

  WideBuilder& builder_;
  const Divergence& divergence_;
  WideValues& values_;
  unsigned rowLanes_;
  SpillSteps& spills_;
  llvm::DenseMap<llvm::Value*, Progression> found_;
};

}  // namespace rl::cpu

#pragma once

#include <algorithm>
#include <map>

namespace rl::passes {

// A set of numbers, as runs of them.
class Spans {
 public:
  // What is added must not be in the set yet.
  void add(unsigned first, unsigned last) { lasts_.emplace(first, last); }
  void add(const Spans& other) { lasts_.insert(other.lasts_.begin(), other.lasts_.end()); }

  bool overlaps(const Spans& other) const {
    if (other.lasts_.size() > lasts_.size()) return other.overlaps(*this);
    return std::ranges::any_of(other.lasts_, [&](const auto& run) {
      const auto after = lasts_.upper_bound(run.second);
      return after != lasts_.begin() && std::prev(after)->second >= run.first;
    });
  }

 private:
  std::map<unsigned, unsigned> lasts_;  // of each run, by its first number
};

}  // namespace rl::passes

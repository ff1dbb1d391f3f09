// Each box is a child of its own, so the node test is also the box's test.
#include "bvh/leaves.h"
#include "bvh/structure.h"
#include "bvh/vertices.h"

namespace rl::bvh {
namespace {

class BoxLeaves final : public Leaves {
 public:
  BoxLeaves(const BuildInput& input, std::byte* body) : input_(input), numbering_(input), body_(body) {}

  size_t gather(uint32_t first, uint32_t count, Item* items) const override {
    Item* next = items;
    numbering_.forEachRun(first, count, count,
                          [&](uint32_t number, Numbering::Primitive start, uint32_t length) {
                            for (uint32_t i = 0; i < length; ++i) {
                              Box box = read(start.geometry, start.index + i);
                              if (isActive(box)) *next++ = Item(box, number + i);
                            }
                          });
    return next - items;
  }

  abi::Child place(std::span<const Item> items, uint32_t position, uint64_t) const override {
    abi::Child child = abi::childAt(abi::kChildBox, position * sizeof(abi::BoxRecord));
    auto [geometry, index] = numbering_.find(items[0].name());
    partAt<abi::BoxRecord>(body_, child) = {geometryWord(input_, geometry), index};
    return child;
  }

  Box refit(abi::Child child) const override {
    const auto& record = partAt<abi::BoxRecord>(body_, child);
    return withMargin(read(record.geometry & abi::kGeometryIndexMask, record.primitive));
  }

 private:
  Box read(uint32_t geometry, uint32_t index) const {
    return boxAt(std::get<Boxes>(input_.geometries[geometry].data), index);
  }

  const BuildInput& input_;
  Numbering numbering_;
  std::byte* body_;
};

}  // namespace

std::unique_ptr<Leaves> boxLeaves(const BuildInput& input, std::byte* body) {
  return std::make_unique<BoxLeaves>(input, body);
}

}  // namespace rl::bvh

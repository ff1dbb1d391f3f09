// Layouts, addresses, bounds and descriptor arrays.
#include <numeric>

#include "execution/execution.h"

namespace rl::test {
namespace {

Words counting(size_t count, uint32_t first = 0) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

Words copyOf(std::span<uint32_t> words) { return {words.begin(), words.end()}; }

// In words, worked out from Vulkan's "Offset and Stride Assignment".
struct Layout {
  const char* qualifiers;
  uint32_t vector, array, arrayStride, columns, columnStride, rows, rowStride, last, size;
};

constexpr Layout kLayouts[] = {{"std140", 4, 8, 4, 20, 4, 32, 4, 40, 44},
                               {"std430", 4, 7, 1, 10, 2, 16, 4, 24, 28},
                               {"scalar", 1, 4, 1, 7, 2, 13, 3, 19, 20}};

constexpr const char* kItems = R"(
  struct Rows { mat3x2 m; };
  struct Head { uint first; uvec3 vector; uint array[3]; mat3x2 columns; };
  layout(binding = 0, LAYOUT) KIND Block { Head head; layout(row_major) Rows rows; uint last; } blocks[];
  #define item blocks[nonuniformEXT(id)]
)";

using Buffers = Execution;
RL_ON_EACH_TARGET(Buffers);

std::span<uint32_t> bindItems(Rig& rig, const Layout& layout, const Words& content) {
  std::span<uint32_t> words = rig.upload(content);
  std::vector<abi::BufferDescriptor> items;
  for (size_t at = 0; at < words.size(); at += layout.size)
    items.push_back(rig.describe(words.subspan(at, layout.size)));
  rig.bindArray(0, items);
  return words;
}

TEST_P(Buffers, LoadsFollowTheLayout) {
  for (const Layout& l : kLayouts) {
    SCOPED_TRACE(l.qualifiers);
    bindItems(rig_, l, counting(60 * l.size));
    auto emitted =
        run(substitute(substitute(kItems, "LAYOUT", l.qualifiers), "KIND", "uniform") + R"(void main() {
      Head head = item.head;
      emit(head.first); emit(head.vector.z); emit(head.array[2]); emit(head.columns[2]);
      emit(item.head.array[id % 3]); emit(item.head.columns[id % 3][id % 2]);
      emit(item.rows.m[id % 3]); emit(item.last);
    })");
    expectEach(emitted, [&](uint32_t id) {
      Words offsets{0,
                    l.vector + 2,
                    l.array + 2 * l.arrayStride,
                    l.columns + 2 * l.columnStride,
                    l.columns + 2 * l.columnStride + 1,
                    l.array + id % 3 * l.arrayStride,
                    l.columns + id % 3 * l.columnStride + id % 2,
                    l.rows + id % 3,
                    l.rows + l.rowStride + id % 3,
                    l.last};
      for (uint32_t& offset : offsets) offset += id * l.size;
      return offsets;
    });
  }
}

TEST_P(Buffers, StoresFollowTheLayoutAndSparePadding) {
  for (const Layout& l : kLayouts) {
    Words expected = counting(60 * l.size, 1000);
    std::span<uint32_t> words = bindItems(rig_, l, expected);
    run(substitute(substitute(kItems, "LAYOUT", l.qualifiers), "KIND", "buffer") + R"(void main() {
      if (id % 3 == 0) return;
      item.head = Head(id, uvec3(1, 2, 3), uint[](4, 5, 6), mat3x2(1, 2, 3, 4, 5, 6));
      item.rows.m = mat3x2(1, 2, 3, 4, 5, 6);
    })");
    for (uint32_t id = 0; id < 60; ++id) {
      if (id % 3 == 0) continue;
      uint32_t* item = &expected[id * l.size];
      item[0] = id;
      for (uint32_t i = 0; i < 3; ++i) {
        item[l.vector + i] = 1 + i;
        item[l.array + i * l.arrayStride] = 4 + i;
        for (uint32_t row = 0; row < 2; ++row)
          item[l.columns + i * l.columnStride + row] = item[l.rows + row * l.rowStride + i] =
              bitsOf(2 * i + row + 1);
      }
    }
    EXPECT_THAT(copyOf(words), testing::ElementsAreArray(expected)) << l.qualifiers;
  }
}

TEST_P(Buffers, NarrowAndWideMembers) {
  struct Item {
    int8_t byte;
    uint8_t untouched;
    uint16_t pair[3];
    uint64_t wide;
    double real;
    bool operator==(const Item&) const = default;
  };
  std::vector<Item> expected(60);
  for (uint32_t i = 0; i < 60; ++i)
    expected[i] = {int8_t(hash(i)), 9, {uint16_t(i), 2, 65535}, uint64_t{hash(i)} << 20, i + 0.1};
  std::span<Item> items = rig_.bindInput(0, expected);
  run(R"(
    struct Item { int8_t small; uint8_t untouched; u16vec3 pair; uint64_t wide; double real; };
    layout(binding = 0, scalar) buffer Items { Item items[]; };
    void main() {
      uint i = id * 7 % 60;
      if (i % 4 == 0) return;
      items[i].wide += uint64_t(int64_t(items[i].small));
      items[i].small >>= 1;
      items[i].pair = items[i].pair.zxy;
      items[i].real *= 3;
    })");
  for (uint32_t i = 0; i < 60; ++i) {
    Item e = expected[i];
    if (i % 4 != 0) e = {int8_t(e.byte >> 1), 9, {65535, uint16_t(i), 2}, e.wide + e.byte, e.real * 3};
    EXPECT_EQ(items[i], e) << i;
  }
}

TEST_P(Buffers, PushConstants) {
  struct {
    uint8_t bytes[4] = {1, 2, 3, 4};
    uint16_t halves[2] = {500, 600};
    uint64_t wide = uint64_t{7} << 32 | 8;
    uint32_t table[5] = {10, 20, 30, 40, 50};
  } constants;
  rig_.push(constants);
  auto emitted = run(R"(
    layout(push_constant, scalar) uniform Push { uint8_t bytes[4]; u16vec2 halves; uint64_t wide; uint table[5]; };
    void main() { emit(uint(bytes[id % 4])); emit(uint(halves.y)); emit(unpack32(wide)); emit(table[id % 5]); })");
  expectEach(emitted, [](uint32_t id) { return Words{id % 4 + 1, 600, 8, 7, 10 * (id % 5 + 1)}; });
}

TEST_P(Buffers, LanesWalkListsOfDifferentLengthsByAddress) {
  struct Node {
    uint64_t next;
    uint32_t value, visited;
  };
  std::span<Node> nodes = rig_.allocate<Node>(60);
  for (uint32_t i = 0; i < 60; ++i) nodes[i] = {i < 7 ? 0 : rig_.addressOf(&nodes[i - 7]), hash(i), 0};
  rig_.push(rig_.addressOf(nodes.data()));
  auto emitted = run(R"(
    layout(buffer_reference) buffer Node;
    layout(buffer_reference, buffer_reference_align = 16) buffer Node { Node next; uint value, visited; };
    layout(push_constant) uniform Push { Node nodes; };
    void main() {
      for (Node node = nodes + id; uint64_t(node) != 0; node = node.next) emit(node.value);
      Node(uvec2(nodes[id])).visited = id;
    })");
  expectEach(emitted, [&](uint32_t id) {
    EXPECT_EQ(nodes[id].visited, id);
    Words values;
    for (int i = static_cast<int>(id); i >= 0; i -= 7) values.push_back(hash(i));
    return values;
  });
}

TEST_P(Buffers, ANullAddressBehindABranchThatNoLaneTakesIsNotTouched) {
  auto emitted = run(R"(
    layout(buffer_reference) buffer Word { uint value; };
    layout(push_constant) uniform Push { Word nowhere; };
    void main() {
      uint sum = id;
      if (hash(id) == 1) sum += nowhere.value;
      for (uint i = 0; i < id % 5; ++i) {
        if (hash(id + i) == 1) { sum += nowhere.value; nowhere.value = 1; }
        if (hash(id + i) == 2) sum += atomicAdd(nowhere.value, 1);
        ++sum;
      }
      for (uint i = 1000; i < id; ++i) sum += nowhere.value;
      emit(sum);
    })");
  expectEach(emitted, [](uint32_t id) { return Words{id + id % 5}; });
}

TEST_P(Buffers, OutOfBoundsReadsGiveZeroAndWritesAreLost) {
  std::span<uint32_t> all = rig_.upload(counting(64, 100));
  rig_.bind(0, rig_.describe(all.subspan(16, 22)));
  rig_.push(22u);
  auto emitted = run(R"(
    layout(binding = 0) buffer Words { uint head[2]; uint words[]; };
    layout(binding = 0) buffer Vectors { uvec4 vectors[]; };
    layout(push_constant) uniform Push { uint size; };
    void main() {
      emit(words.length()); emit(vectors.length());
      if (id >= 20) { words[id] = 1; words[size] = 2; atomicAdd(words[id], 3); vectors[id - 14] = uvec4(4); }
      emit(words[id]); emit(words[size - 2]); emit(words[0x1000000 + id]); emit(words[-3 - int(id)]);
      emit(vectors[id + (id < 5 ? 0 : 1)]);
    })");
  expectEach(emitted, [](uint32_t id) {
    Words words{20, 5, id < 20 ? 118 + id : 0, 0, 0, 0};
    for (uint32_t i = 0; i < 4; ++i) words.push_back(id < 5 ? 116 + 4 * id + i : 0);
    return words;
  });
  EXPECT_EQ(copyOf(all), counting(64, 100));
}

TEST_P(Buffers, EachLaneGetsItsOwnDescriptor) {
  std::vector<abi::BufferDescriptor> descriptors(6);
  for (uint32_t i = 0; i < 5; ++i) descriptors[i] = rig_.describe(rig_.upload(counting(3 + i, 100 * i)));
  rig_.bindArray(0, descriptors);
  auto emitted = run(R"(
    layout(binding = 0) readonly buffer Words { uint words[]; } buffers[];
    void main() {
      for (uint i = 0; i < id % 4; ++i) {
        uint which = hash(id + i) % 8;
        if (which == 2) continue;
        emit(buffers[nonuniformEXT(which)].words[i + 2]);
        emit(buffers[nonuniformEXT(which)].words.length());
      }
    })");
  // The sixth descriptor is null, and there is no seventh.
  expectEach(emitted, [](uint32_t id) {
    Words words;
    for (uint32_t i = 0; i < id % 4; ++i) {
      uint32_t which = hash(id + i) % 8, length = which < 5 ? 3 + which : 0;
      if (which != 2) words.insert(words.end(), {i + 2 < length ? 100 * which + i + 2 : 0, length});
    }
    return words;
  });
}

TEST_P(Buffers, TwoBindingsOfOneBufferSeeEachOthersWrites) {
  rig_.bind(1, rig_.describe(rig_.bindOutput<uint32_t>(0, 60)));
  auto emitted = run(R"(
    layout(binding = 0) buffer A { uint a[]; };
    layout(binding = 1) buffer B { uint b[]; };
    void main() { a[id] = 1; emit(b[id]); b[id] = 2; emit(a[id]); })");
  expectEach(emitted, [](uint32_t) { return Words{1, 2}; });
}

TEST_P(Buffers, AUniformBufferShowsWhatTheLastDispatchWrote) {
  std::span<uint32_t> word = rig_.bindOutput<uint32_t>(0, 1), seen = rig_.bindOutput<uint32_t>(1, 1);
  auto writer =
      rig_.compile(compileGlsl("layout(binding = 0) buffer B { uint word; }; void main() { word += 5; }"));
  auto reader = rig_.compile(compileGlsl(R"(
    layout(binding = 0) uniform U { uint word; };
    layout(binding = 1) buffer B { uint seen; };
    void main() { seen = word; })"));
  for (uint32_t expected : {5, 10}) {
    rig_.dispatch(*writer);
    rig_.dispatch(*reader);
    EXPECT_EQ(word[0], expected);
    EXPECT_EQ(seen[0], expected);
  }
}

TEST_P(Buffers, EachLaneChoosesAPointer) {
  std::span<uint32_t> first = rig_.bindInput(0, counting(12, 100)),
                      second = rig_.bindInput(1, counting(12, 200));
  rig_.dispatch(*rig_.compile(assemble(R"(
    OpCapability Shader
    OpCapability VariablePointers
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %index %first %second
    OpExecutionMode %main LocalSize 12 1 1
    OpDecorate %index BuiltIn LocalInvocationIndex
    OpDecorate %array ArrayStride 4
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %first DescriptorSet 0
    OpDecorate %first Binding 0
    OpDecorate %second DescriptorSet 0
    OpDecorate %second Binding 1
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %five = OpConstant %uint 5
    %array = OpTypeRuntimeArray %uint
    %block = OpTypeStruct %array
    %toInput = OpTypePointer Input %uint
    %toBlock = OpTypePointer StorageBuffer %block
    %toWord = OpTypePointer StorageBuffer %uint
    %index = OpVariable %toInput Input
    %first = OpVariable %toBlock StorageBuffer
    %second = OpVariable %toBlock StorageBuffer
    %main = OpFunction %void None %function
    %entry = OpLabel
    %i = OpLoad %uint %index
    %low = OpULessThan %bool %i %five
    %a = OpAccessChain %toWord %first %zero %i
    %b = OpAccessChain %toWord %second %zero %i
    %chosen = OpSelect %toWord %low %a %b
    %old = OpLoad %uint %chosen
    %new = OpIMul %uint %old %five
    OpStore %chosen %new
    OpReturn
    OpFunctionEnd)")));
  for (uint32_t i = 0; i < 12; ++i) {
    EXPECT_EQ(first[i], (100 + i) * (i < 5 ? 5 : 1));
    EXPECT_EQ(second[i], (200 + i) * (i < 5 ? 1 : 5));
  }
}

}  // namespace
}  // namespace rl::test

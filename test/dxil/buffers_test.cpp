#include <numeric>

#include "dxil/fixture.h"

namespace raylathe::test {
namespace {

using Words = std::vector<uint32_t>;

// 100, 101 and so on.
Words counting(size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), 100);
  return words;
}

TEST_P(Translation, EachWordOfARawBufferIsInOrOutOfBounds) {
  Buffer written = words(7);
  std::vector<Row> rows = run({R"(
    %at = shl i32 %id, 2
    emit4 i32 @dx.rawBufferLoad(i32 139, %H %t0, i32 %at, i32 undef, i8 15, i32 4)
    emit4 i32 @dx.bufferLoad(i32 68, %H %t0, i32 %at, i32 undef)
    %size = call %Four @dx.getDimensions(i32 72, %H %t0, i32 undef)
    emit i32 extractvalue %Four %size, 0
    %to = mul i32 %id, 12
    call void @dx.bufferStore(i32 69, %H %u1, i32 %to, i32 undef, i32 %at, i32 1, i32 2, i32 3, i8 7))",
                               {{"t0", kRaw}, {"u1", kRaw}}},
                              8, {{"t0", holding(counting(6))}, {"u1", written}});
  for (int id = 0; id < 8; ++id) {
    auto at = [&](int i) { return id + i < 6 ? 100 + id + i : 0; };
    EXPECT_EQ(rows[id], row(at(0), at(1), at(2), at(3), at(0), at(1), at(2), at(3), 24));
  }
  EXPECT_THAT(written.read<uint32_t>().value(), ElementsAre(0, 1, 2, 4, 1, 2, 8));
}

// Whole batches lie before, across and past the end.
TEST_P(Translation, ARunOfRawAccessesMayEndWithinOne) {
  Module module{R"(
    %at = shl i32 %id, 4
    emit4 i32 @dx.rawBufferLoad(i32 139, %H %t0, i32 %at, i32 undef, i8 15, i32 4)
    call void @dx.bufferStore(i32 69, %H %u1, i32 %at, i32 undef, i32 %id, i32 %id, i32 %id, i32 %id, i8 15))",
                {{"t0", kRaw}, {"u1", kRaw}}};
  module.workgroup = {64, 1};
  Program program = Program::create(device, module.read().value()).value();
  for (uint32_t size : {63, 64, 65, 67, 98, 127}) {
    Buffer written = words(256);
    std::vector<Row> rows =
        run(program, 64, 4,
            {{"t0", holding(counting(size))}, {"u1", BufferView{.buffer = written, .size = 4 * size}}});
    Words stored = written.read<uint32_t>().value();
    for (uint32_t word = 0; word < stored.size(); ++word) {
      EXPECT_EQ(rows[word / 4][word % 4], word < size ? 100 + word : 0) << size;
      EXPECT_EQ(stored[word], word < size ? word / 4 : 0) << size;
    }
  }
}

TEST_P(Translation, ARawAccessMayBeLongerThanItsBuffer) {
  std::vector<Row> rows = run({R"(
    %words = sub i32 %id, 4
    %at = shl i32 %words, 2
    emit4 i32 @dx.rawBufferLoad(i32 139, %H %t0, i32 %at, i32 undef, i8 15, i32 4))",
                               {{"t0", kRaw}}},
                              8, {{"t0", holding(counting(2))}});
  for (int id = 0; id < 8; ++id)
    EXPECT_EQ(rows[id], id == 4 ? row(100, 101, 0, 0) : row(id == 5 ? 101 : 0, 0, 0, 0));
}

TEST_P(Translation, AViewStartsAtAnyElement) {
  Module module{R"(
    emit4 i32 @dx.rawBufferLoad(i32 139, %H %t0, i32 %id, i32 0, i8 7, i32 4)
    emit4 i16 @dx.rawBufferLoad(i32 139, %H %t1, i32 %id, i32 0, i8 1, i32 2)
    emit4 i32 @dx.bufferLoad(i32 68, %H %t2, i32 %id, i32 undef)
    %entry = call %H @dx.createHandleFromHeap(i32 218, i32 0, i1 false, i1 false)
    %pairs = call %H @dx.annotateHandle(i32 216, %H %entry, %Two {i32 12, i32 8})
    emit4 i32 @dx.rawBufferLoad(i32 139, %H %pairs, i32 %id, i32 0, i8 3, i32 4))",
                {{"t0", kStructured, 12}, {"t1", kStructured, 2}, {"t2", kTyped, 5}}};
  Buffer numbers = holding(counting(32));
  std::vector<Row> rows = run(module, 8,
                              {{"t0", BufferView{.buffer = numbers, .offset = 12}},
                               {"t1", BufferView{.buffer = holding<uint16_t>({1, 2, 3, 4}), .offset = 2}},
                               {"t2", BufferView{numbers, Format::R32Uint, 4}},
                               {kResourceHeap, BufferView{.buffer = numbers, .offset = 8}}});
  for (int id = 0; id < 8; ++id)
    EXPECT_EQ(rows[id], row(103 + 3 * id, 104 + 3 * id, 105 + 3 * id, 0, /**/ id < 3 ? id + 2 : 0, 0, 0, 0,
                            /**/ 101 + id, 0, 0, 1, /**/ 102 + 2 * id, 103 + 2 * id, 0, 0));
}

TEST_P(Translation, WideAtomicsAreAlignedWithinAView) {
  Buffer target = words(6);
  run({R"(
    %at = shl i32 %id, 3
    call i64 @dx.atomicBinOp(i32 78, %H %u1, i32 8, i32 %at, i32 undef, i32 undef, i64 8589934593)
    emit i32 add i32 %id, 0)",
       {{"u1", kRaw}}},
      8, {{"u1", BufferView{.buffer = target, .offset = 4, .size = 16}}});
  EXPECT_THAT(target.read<uint32_t>().value(), ElementsAre(0, 0, 1, 2, 0, 0));
}

TEST_P(Translation, StructuredAndConstantBuffers) {
  Module module{R"(
    emit4 i32 @dx.rawBufferLoad(i32 139, %H %t0, i32 %id, i32 4, i8 3, i32 4)
    %huge = or i32 %id, 1073741824
    emit4 i32 @dx.rawBufferLoad(i32 139, %H %t0, i32 %huge, i32 0, i8 1, i32 4)
    emit4 i64 @dx.rawBufferLoad(i32 139, %H %t0, i32 1, i32 0, i8 1, i32 8)
    emit4 i16 @dx.rawBufferLoad(i32 139, %H %t0, i32 0, i32 2, i8 7, i32 2)
    %size = call %Four @dx.getDimensions(i32 72, %H %t0, i32 undef)
    emit i32 extractvalue %Four %size, 0
    %row = call %Four @dx.cbufferLoadLegacy(i32 59, %H %b0, i32 %id)
    emit i32 extractvalue %Four %row, 2
    %longs = call {i64,i64} @dx.cbufferLoadLegacy(i32 59, %H %b0, i32 1)
    emit i64 extractvalue {i64,i64} %longs, 1
    %shorts = call {i16,i16,i16,i16,i16,i16,i16,i16} @dx.cbufferLoadLegacy(i32 59, %H %b0, i32 0)
    emit i16 extractvalue {i16,i16,i16,i16,i16,i16,i16,i16} %shorts, 6
    emit i32 call i32 @dx.cbufferLoad(i32 58, %H %b0, i32 20, i32 4)
    emit4 i32 @dx.bufferLoad(i32 68, %H %t1, i32 1, i32 undef))",
                {{"t0", kStructured, 12}, {"b0", kConstants, 32}, {"t1", kTextureBuffer}}};
  std::vector<Row> rows = run(
      module, 8, {{"t0", holding(counting(9))}, {"b0", holding(counting(8))}, {"t1", holding(counting(8))}});
  for (int id = 0; id < 8; ++id)
    EXPECT_EQ(rows[id], row(id < 3 ? 101 + 3 * id : 0, id < 3 ? 102 + 3 * id : 0, 0, 0, /**/ 0, 0, 0, 0,
                            /**/ 104ull << 32 | 103, 0, 0, 0, /**/ 0, 101, 0, 0, /**/ 3,
                            id < 2 ? 102 + 4 * id : 0, 107ull << 32 | 106, 103, 105,
                            /**/ 104, 105, 106, 107));
}

// Neighbouring lanes reach memory from one address, unless some of them are clamped.
TEST_P(Translation, ARunOfIndicesDoesNotWrapIntoABuffer) {
  Module module{R"(
    %early = sub i32 %id, 3
    emit4 i32 @dx.rawBufferLoad(i32 139, %H %t0, i32 %early, i32 0, i8 1, i32 4)
    %late = add i32 %id, 1073741800
    emit4 i32 @dx.rawBufferLoad(i32 139, %H %t0, i32 %late, i32 0, i8 1, i32 4))",
                {{"t0", kStructured, 4}}};
  module.workgroup = {64, 1};
  std::vector<Row> rows = run(module, 64, {{"t0", holding(counting(64))}});
  for (int id = 0; id < 64; ++id) EXPECT_EQ(rows[id], row(id < 3 ? 0 : 97 + id, 0, 0, 0, 0, 0, 0, 0));
}

TEST_P(Translation, MinimumPrecisionTakesWholeWordsInBuffers) {
  Module module{R"(
    emit4 half @dx.bufferLoad(i32 68, %H %t0, i32 0, i32 0)
    %row = call {half,half,half,half} @dx.cbufferLoadLegacy(i32 59, %H %b0, i32 0)
    emit half extractvalue {half,half,half,half} %row, 1)",
                {{"t0", kStructured, 16}, {"b0", kConstants, 16}}};
  module.hasNative16Bits = false;
  Buffer floats = holding<float>({1, 2, -2, 0.5});
  EXPECT_EQ(run(module, 8, {{"t0", floats}, {"b0", floats}})[0], row(0x3c00, 0x4000, 0xc000, 0x3800, 0x4000));
}

TEST_P(Translation, AtomicsAndCounters) {
  Module module{R"(
    %x = sub i32 %id, 3
    %wide = sext i32 %x to i64
    %next = add i32 %id, 1
    call i64 @dx.atomicBinOp(i32 78, %H %u1, i32 4, i32 40, i32 undef, i32 undef, i64 %wide)
    call i32 @dx.atomicBinOp(i32 78, %H %u1, i32 0, i32 48, i32 undef, i32 undef, i32 1)
    call i32 @dx.atomicBinOp(i32 78, %H %u4, i32 0, i32 1, i32 undef, i32 undef, i32 %id)
    call i32 @dx.atomicBinOp(i32 78, %H %u5, i32 7, i32 1, i32 1, i32 undef, i32 %id)
    emit i32 call i32 @dx.atomicCompareExchange(i32 79, %H %u2, i32 %id, i32 4, i32 undef, i32 105, i32 9)
    emit i32 call i32 @dx.bufferUpdateCounter(i32 70, %H %u2, i8 1)
    emit i32 call i32 @dx.bufferUpdateCounter(i32 70, %H %u3, i8 -1)
    )",
                {{"u1", kRaw},
                 {"u2", kStructured, 8, 1, true},
                 {"u3", kStructured, 4, 1, true},
                 {"u4", kTyped, 5},
                 {"u5", k2D, 5}}};
  for (int code = 0; code < 9; ++code)
    module.body += text("call i32 @dx.atomicBinOp(i32 78, %H %u1, i32 ", code, ", i32 ", 4 * code,
                        ", i32 undef, i32 undef, i32 ",
                        code == 8                ? "77"
                        : code == 1 || code == 3 ? "%next"
                                                 : "%x",
                        ")\n");
  Buffer raw = holding<int32_t>({1, 15, 0, 1, 0, 0, 2, 0, 0, 0, 0, 0}), pairs = holding(counting(16));
  Buffer rising = holding<int>({10}), falling = holding<int>({10}), typed = words(2);
  Image image = Image::create(device, {2, 2, Format::R32Uint}).value();
  std::vector<Row> rows = run(module, 8,
                              {{"u1", raw},
                               {"u2", BufferView{.buffer = pairs, .counter = rising}},
                               {"u3", BufferView{.buffer = words(1), .counter = falling}},
                               {"u4", BufferView{typed, Format::R32Uint}},
                               {"u5", image}});
  EXPECT_THAT(raw.read<int32_t>().value(), ElementsAre(5, 0, -1, 9, -3, 4, 0, -1, 77, 0, -3, -1));
  Words exchanged = counting(16);
  exchanged[5] = 9;
  EXPECT_EQ(pairs.read<uint32_t>().value(), exchanged);
  EXPECT_THAT(typed.read<uint32_t>().value(), ElementsAre(0, 28));
  EXPECT_EQ(image.read().value()[12], 7);
  Row before, after;
  for (size_t id = 0; id < 8; ++id) {
    EXPECT_EQ(rows[id][0], 101 + 2 * id);
    before.push_back(rows[id][1]);
    after.push_back(rows[id][2]);
  }
  EXPECT_THAT(before, testing::UnorderedElementsAre(10, 11, 12, 13, 14, 15, 16, 17));
  EXPECT_THAT(after, testing::UnorderedElementsAre(9, 8, 7, 6, 5, 4, 3, 2));
}

TEST_P(Translation, HandlesOfArraysAndHeapsMayDifferByThread) {
  std::vector<Row> rows =
      run({R"(
      %register = add i32 %id, 3
      %old = call %H @dx.createHandle(i32 57, i8 0, i32 3, i32 %register, i1 true)
      %plain = call %H @dx.createHandleFromBinding(i32 217, %Binding {i32 3, i32 4, i32 0, i8 0}, i32 4, i1 false)
      %new = call %H @dx.annotateHandle(i32 216, %H %plain, %Two {i32 12, i32 4})
      %isLast = icmp eq i32 %id, 7
      br i1 %isLast, label %last, label %joined
    last:
      br label %joined
    joined:
      %either = phi %H [%old, %start], [%new, %last]
      %a = call %R.i32 @dx.rawBufferLoad(i32 139, %H %either, i32 0, i32 0, i8 1, i32 4)
      emit i32 extractvalue %R.i32 %a, 0
      %entry = call %H @dx.createHandleFromHeap(i32 218, i32 %id, i1 false, i1 true)
      %pairs = call %H @dx.annotateHandle(i32 216, %H %entry, %Two {i32 12, i32 8})
      %b = call %R.i32 @dx.rawBufferLoad(i32 139, %H %pairs, i32 1, i32 0, i8 1, i32 4)
      emit i32 extractvalue %R.i32 %b, 0)",
           {{"t3", kStructured, 4, 2}}},
          8,
          {{"t3", {holding<int>({1}), holding<int>({2})}},
           {kResourceHeap, {Image::create(device, {4, 4}).value(), holding(counting(4))}}});
  for (int id = 0; id < 8; ++id)
    EXPECT_EQ(rows[id], row(id == 0 ? 1 : id == 1 || id == 7 ? 2 : 0, id == 1 ? 102 : 0));
}

}  // namespace
}  // namespace raylathe::test

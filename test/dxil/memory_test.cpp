// Variables, functions and control flow.
#include "dxil/fixture.h"

namespace raylathe::test {
namespace {

TEST_P(Translation, PrivateAccessesStayInTheirVariables) {
  Module module{R"(
    %before = alloca [4 x i32]
    %array = alloca [4 x i32]
    %record = alloca { half, <3 x float>, i1 }
    %own = getelementptr inbounds [4 x i32], ptr %array, i32 0, i32 %id
    store i32 7, ptr %own
    %last = getelementptr [4 x i32], ptr %array, i32 0, i32 3
    emit i32 load i32, ptr %last
    %back = sub i32 -1, %id
    %wild = getelementptr i32, ptr %array, i32 %back
    store i32 9, ptr %wild
    %neighbour = getelementptr [4 x i32], ptr %before, i32 0, i32 %id
    emit i32 load i32, ptr %neighbour
    %entry = getelementptr [3 x float], ptr @table, i32 0, i32 %id
    emit float load float, ptr %entry
    store i32 %id, ptr getelementptr ([2 x i32], ptr @state, i32 0, i32 1)
    %odd = and i32 %id, 1
    %state = getelementptr [2 x i32], ptr @state, i32 0, i32 %odd
    emit i32 load i32, ptr %state
    %vector = getelementptr { half, <3 x float>, i1 }, ptr %record, i32 0, i32 1
    store <3 x float> <float 1.0, float 2.0, float 3.0>, ptr %vector, align 16
    %element = getelementptr <3 x float>, ptr %vector, i32 0, i32 %id
    emit float load float, ptr %element
    %flag = getelementptr { half, <3 x float>, i1 }, ptr %record, i32 0, i32 2
    %isOdd = trunc i32 %id to i1
    store i1 %isOdd, ptr %flag
    emit i1 load i1, ptr %flag)"};
  module.globals = R"(
    @table = internal constant [3 x float] [float 0.5, float undef, float 4.0]
    @state = internal global [2 x i32] [i32 11, i32 12])";
  std::vector<Row> rows = run(module, 8);
  for (uint32_t id = 0; id < 8; ++id)
    EXPECT_EQ(rows[id], row(id >= 3 ? 7 : 0, 0,
                            id == 0   ? 0.5f
                            : id == 1 ? 0.f
                                      : 4.f,
                            id % 2 ? id : 11, std::min(id + 1.f, 3.f), id % 2));
}

TEST_P(Translation, WholeStructuresAreValues) {
  Module module{R"(
    %records = alloca [2 x %Record]
    store [2 x %Record] undef, ptr %records
    %odd = and i32 %id, 1
    %own = getelementptr [2 x %Record], ptr %records, i32 0, i32 %odd
    %record = insertvalue %Record {i16 1, [2 x %Two] [%Two {i32 2, i32 3}, %Two undef], double 0.5}, i32 %id, 1, 1, 0
    store %Record %record, ptr %own
    %first = load %Record, ptr %records
    %pair = extractvalue %Record %first, 1, 1
    emit i32 extractvalue %Two %pair, 0
    emit i32 extractvalue %Record %first, 1, 0, 1
    %last = getelementptr %Record, ptr %own, i32 0, i32 2
    emit double load double, ptr %last
    store [2 x %Record] zeroinitializer, ptr %records
    emit double load double, ptr %last)"};
  module.types = "%Record = type {i16, [2 x %Two], double}\n";
  std::vector<Row> rows = run(module, 8);
  for (uint32_t id = 0; id < 8; ++id) EXPECT_EQ(rows[id], row(id % 2 ? 0 : id, id % 2 ? 0 : 3, 0.5, 0));
}

TEST_P(Translation, GroupsharedMemoryReadsZeroAndLosesWritesOutOfBounds) {
  Module module{R"(
    %value = add i32 %id, 100
    %own = getelementptr [12 x i32], ptr addrspace(3) @short, i32 0, i32 %id
    %next = getelementptr [16 x i32], ptr addrspace(3) @long, i32 0, i32 %id
    store i32 %id, ptr addrspace(3) %next
    store i32 %value, ptr addrspace(3) %own
    store i64 0, ptr addrspace(3) @sum
    store i32 0, ptr addrspace(3) @winner
    call void @dx.barrier(i32 80, i32 9)
    %mirror = sub i32 15, %id
    %other = getelementptr [12 x i32], ptr addrspace(3) @short, i32 0, i32 %mirror
    emit i32 load i32, ptr addrspace(3) %other
    %wraps = getelementptr [12 x i32], ptr addrspace(3) @short, i32 0, i32 1073741825
    emit i32 load i32, ptr addrspace(3) %wraps
    %isOdd = trunc i32 %id to i1
    %either = select i1 %isOdd, ptr addrspace(3) %next, ptr addrspace(3) getelementptr ([16 x i32], ptr addrspace(3) @long, i32 0, i32 5)
    emit i32 load i32, ptr addrspace(3) %either
    atomicrmw add ptr addrspace(3) @sum, i64 4294967297 seq_cst
    %outcome = cmpxchg ptr addrspace(3) @winner, i32 0, i32 %value seq_cst seq_cst
    call void @dx.barrier(i32 80, i32 11)
    emit i64 load i64, ptr addrspace(3) @sum
    %winner = load i32, ptr addrspace(3) @winner
    %isWinner = icmp eq i32 %winner, %value
    %won = extractvalue { i32, i1 } %outcome, 1
    emit i1 icmp eq i1 %won, %isWinner
    emit i32 atomicrmw umax ptr addrspace(3) %own, i32 500 seq_cst)"};
  module.globals = R"(
    @short = external addrspace(3) global [12 x i32]
    @long = external addrspace(3) global [16 x i32]
    @winner = addrspace(3) global i32 undef
    @sum = external addrspace(3) global i64)";
  module.workgroup = {16, 1};
  std::vector<Row> rows = run(module, 16);
  for (uint32_t id = 0; id < 16; ++id)
    EXPECT_EQ(rows[id],
              row(id < 4 ? 0 : 115 - id, 0, id % 2 ? id : 5, 0x10'0000'0010, true, id < 12 ? id + 100 : 0));
}

TEST_P(Translation, FunctionsLoopsAndSwitches) {
  Module module{R"(
      %total = alloca i32
      emit i32 call i32 @triangle(i32 %id, ptr %total)
      emit i32 call i32 @triangle(i32 3, ptr %total)
      emit i32 load i32, ptr %total
      switch i32 %id, label %other [i32 1, label %joined
                                    i32 2, label %joined
                                    i32 5, label %stop]
    stop:
      unreachable
    dead:
      br label %joined
    other:
      br label %joined
    joined:
      %way = phi i32 [10, %start], [10, %start], [20, %other], [30, %dead]
      emit i32 add i32 %way, %id)"};
  module.globals = R"(
    define internal i32 @triangle(i32 %n, ptr %total) {
    start:
      %isZero = icmp eq i32 %n, 0
      br i1 %isZero, label %none, label %loop
    none:
      ret i32 -1
    loop:
      %i = phi i32 [%next, %loop], [1, %start]
      %sum = phi i32 [%grown, %loop], [undef, %start]
      %grown = add i32 %sum, %i
      %next = add i32 %i, 1
      %goesOn = icmp ule i32 %next, %n
      br i1 %goesOn, label %loop, label %done
    done:
      %old = load i32, ptr %total
      %new = add i32 %old, %grown
      store i32 %new, ptr %total
      ret i32 %grown
    })";
  std::vector<Row> rows = run(module, 8);
  for (uint32_t id = 0; id < 8; ++id) {
    uint32_t sum = id * (id + 1) / 2;
    EXPECT_EQ(rows[id], row(id ? sum : ~0u, 6, sum + 6, id == 5 ? 0 : id + (id == 1 || id == 2 ? 10 : 20)));
  }
}

TEST_P(Translation, CheckingModeNamesTheFileAndTheLine) {
  device = Device::open({.target = GetParam(), .threads = 1, .check = true}).value();
  Module module{R"(
    %array = alloca [7 x i32]
    %own = getelementptr [7 x i32], ptr %array, i32 0, i32 %id, !dbg !4
    store i32 5, ptr %own, !dbg !5
    %last = getelementptr [7 x i32], ptr %array, i32 0, i32 6, !dbg !4
    emit i32 load i32, ptr %last
    %read = call %R.i32 @dx.rawBufferLoad(i32 139, %H %t0, i32 %id, i32 0, i8 1, i32 4), !dbg !6
    emit i32 extractvalue %R.i32 %read, 0)",
                {{"t0", kStructured, 4}}};
  module.attributes = "!dbg !3";
  module.globals = R"(
    !llvm.dbg.cu = !{!1}
    !llvm.module.flags = !{!0}
    !0 = !{i32 2, !"Debug Info Version", i32 3}
    !1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2)
    !2 = !DIFile(filename: "main.hlsl", directory: "")
    !3 = distinct !DISubprogram(name: "main", file: !2, unit: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
    !4 = !DILocation(line: 3, scope: !3)
    !5 = !DILocation(line: 4, scope: !3)
    !6 = !DILocation(line: 21, scope: !DILexicalBlockFile(scope: !3, file: !DIFile(filename: "part.hlsli", directory: ""), discriminator: 0)))";
  EXPECT_EQ(run(module, 8, {{"t0", words(6)}})[7], row(0, 0));
  std::vector<std::string> found;
  for (const Report& report : device.reports())
    found.push_back(text(report.place.file, ":", report.place.line, " x", report.count));
  EXPECT_THAT(found, testing::UnorderedElementsAre("main.hlsl:4 x1", "part.hlsli:21 x2"));
}

}  // namespace
}  // namespace raylathe::test

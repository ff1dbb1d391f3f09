; RUN: raylathe-opt %s -passes='fuse-root-loads<granule=32>' | FileCheck %s --check-prefixes=CHECK,SMALL --implicit-check-not='= load'
; RUN: raylathe-opt %s -passes='fuse-root-loads<granule=128>' | FileCheck %s --check-prefixes=CHECK,LARGE --implicit-check-not='= load'
; RUN: raylathe-opt %s -passes=fuse-root-loads | FileCheck %s --check-prefixes=CHECK,LARGE --implicit-check-not='= load'
; RUN: not raylathe-opt %s -passes='fuse-root-loads<granule=48>' 2>&1 | FileCheck %s --check-prefix=REFUSED

; REFUSED: a power of two from 16 to 256

; CHECK-LABEL: @untouched_granules_separate(
; CHECK: getelementptr i8, ptr {{.*}}, i64 4
; SMALL-NEXT: [[BLOCK:%.*]] = load <5 x i32>, {{.*}} align 4, !invariant.load
; LARGE-NEXT: [[BLOCK:%.*]] = load <24 x i32>, {{.*}} align 4, !invariant.load
; CHECK: %a = extractelement {{.*}} [[BLOCK]], i64 0
; CHECK: %b = extractelement {{.*}} [[BLOCK]], i64 4
; SMALL: %c = load i32
; LARGE: %c = extractelement {{.*}} [[BLOCK]], i64 23
define void @untouched_granules_separate() {
  %globals = call ptr @rl.globals()
  %at4 = getelementptr i8, ptr %globals, i64 4
  %a = load i32, ptr %at4
  %at20 = getelementptr i8, ptr %globals, i64 20
  %b = load i32, ptr %at20
  %at96 = getelementptr i8, ptr %globals, i64 96
  %c = load i32, ptr %at96
  ret void
}

; CHECK-LABEL: @across_blocks_and_types(
; CHECK: [[BLOCK:%.*]] = load <3 x i32>, {{.*}} align 8
; CHECK-NEXT: br i1 %c
; CHECK: [[HALVES:%.*]] = shufflevector <3 x i32> [[BLOCK]], {{.*}} <i32 0, i32 1>
; CHECK-NEXT: [[BITS:%.*]] = bitcast <2 x i32> [[HALVES]] to i64
; CHECK-NEXT: %pointer = inttoptr i64 [[BITS]] to ptr
; CHECK: [[WORD:%.*]] = extractelement <3 x i32> [[BLOCK]], i64 2
; CHECK-NEXT: %float = bitcast i32 [[WORD]] to float
define void @across_blocks_and_types(i1 %c) {
  br i1 %c, label %left, label %right
left:
  %globals = call ptr @rl.globals()
  %pointer = load ptr, ptr %globals
  ret void
right:
  %again = call ptr @rl.globals()
  %at8 = getelementptr i8, ptr %again, i64 8
  %float = load float, ptr %at8
  ret void
}

; CHECK-LABEL: @others_stay(
; CHECK: %word = load i32
; CHECK: %varying = load i32
; CHECK: %narrow = load i16
; CHECK: %elsewhere = load i32
define void @others_stay(i64 %i, ptr %memory) {
  %globals = call ptr @rl.globals()
  %word = load i32, ptr %globals
  %at.i = getelementptr i32, ptr %globals, i64 %i
  %varying = load i32, ptr %at.i
  %narrow = load i16, ptr %globals
  %elsewhere = load i32, ptr %memory
  ret void
}

declare ptr @rl.globals()

; RUN: raylathe-opt %s -passes='function(split-indices,adce)' | FileCheck %s

; CHECK-LABEL: @next(
; CHECK: sext i32 %i to i64
; CHECK: [[NEXT:%.*]] = getelementptr i8, ptr {{%.*}}, i64 8
; CHECK-NEXT: ret ptr [[NEXT]]
define ptr @next(ptr %array, i32 %i) {
  %sum = add i32 %i, 2
  %wide = sext i32 %sum to i64
  %offset = shl i64 %wide, 2
  %address = getelementptr i8, ptr %array, i64 %offset
  ret ptr %address
}

; 2^31 - 1 is an index that an array can have.
; CHECK-LABEL: @previous(
; CHECK: sext i32 %sum
define ptr @previous(ptr %array, i32 %i) {
  %sum = add i32 %i, -1
  %wide = sext i32 %sum to i64
  %offset = shl i64 %wide, 2
  %address = getelementptr i8, ptr %array, i64 %offset
  ret ptr %address
}

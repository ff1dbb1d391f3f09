; RUN: raylathe-opt %s -passes='function(opencl-limit-alignment)' | FileCheck %s

; CHECK-LABEL: @unseen(
; CHECK-NEXT: alloca [64 x i8], align 16
; CHECK-NEXT: store i32 1, ptr %variable, align 16
define void @unseen() {
  %variable = alloca [64 x i8], align 64
  store i32 1, ptr %variable, align 64
  ret void
}

; CHECK-LABEL: @seen(
; CHECK-NEXT: alloca [112 x i8], align 16
; CHECK: [[GAP:%.*]] = and i64 {{%.*}}, 63
; CHECK-NEXT: [[ALIGNED:%.*]] = getelementptr i8, ptr %variable, i64 [[GAP]]
; CHECK-NEXT: ptrtoint ptr [[ALIGNED]]
define i64 @seen() {
  %variable = alloca [64 x i8], align 64
  %address = ptrtoint ptr %variable to i64
  ret i64 %address
}

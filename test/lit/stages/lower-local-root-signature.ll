; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='lower-local-root-signature' > %t
; RUN: FileCheck %s --implicit-check-not='call {{.*}}@rl.root.local' < %t

@memory = external global [64 x i32]

; The scheduler passes the address of the data, which is the record's plus 32. Offsets count bytes.
; CHECK-LABEL: @constant_offsets(
; CHECK: %record = load ptr
; CHECK: [[SIZE:%.*]] = load i32
; CHECK: call void @rl.call(
; CHECK: [[INSIDE:%.*]] = icmp ult i32 0, [[SIZE]]
; CHECK: [[GRANULE:%.*]] = select i1 [[INSIDE]],
; CHECK-NEXT: [[ADDRESS:%.*]] = getelementptr i8, ptr [[GRANULE]], i64 8
; CHECK-NEXT: %word = load i32, ptr [[ADDRESS]], align 4, !invariant.load
; CHECK: icmp ult i32 32, [[SIZE]]
; CHECK: [[GRANULE:%.*]] = select
; CHECK-NEXT: [[ADDRESS:%.*]] = getelementptr i8, ptr [[GRANULE]], i64 4
; CHECK-NEXT: %odd = load i64, ptr [[ADDRESS]], align 4, !invariant.load
define void @constant_offsets() "rl.stage"="miss" {
  call void @rl.call(i32 0, ptr @memory)
  %word = call i32 @rl.root.local.i32(i32 8)
  %odd = call i64 @rl.root.local.i64(i32 36)
  ret void
}

; CHECK-LABEL: @run_time_offset(
; CHECK-DAG: [[INSIDE:%.*]] = icmp ult i32 %offset,
; CHECK-DAG: [[WIDE:%.*]] = zext i32 %offset to i64
; CHECK-DAG: [[ADDRESS:%.*]] = getelementptr i8, ptr %record, i64 [[WIDE]]
; CHECK: [[SAFE:%.*]] = select i1 [[INSIDE]], ptr [[ADDRESS]],
; CHECK: %word = load i32, ptr [[SAFE]]
define void @run_time_offset() "rl.stage"="miss" {
  %offset = load i32, ptr @memory
  %word = call i32 @rl.root.local.i32(i32 %offset)
  ret void
}

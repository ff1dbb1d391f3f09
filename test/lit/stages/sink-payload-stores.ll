; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='sink-payload-stores,adce' | FileCheck %s

; What the callee writes is stored only on the way to the next call.
; CHECK-LABEL: @sinks(
; CHECK:       loop:
; CHECK-NEXT:  [[BEFORE:%.+]] = phi i32 [ 0, %entry ], [ [[AFTER:%.+]], %returned ]
; CHECK:       store i32 [[BEFORE]]
; CHECK-NEXT:  call void @rl.call(
; CHECK:       [[LEFT:%.+]] = load i32
; CHECK:       callee:
; CHECK-NEXT:  br label %returned
; CHECK:       [[AFTER]] = phi i32 [ 7, %callee ], [ [[LEFT]], %loop ]
; CHECK-NEXT:  bitcast i32 [[AFTER]] to float
; CHECK-NOT:   store
; CHECK:       ret void
define void @sinks() "rl.stage"="ray-generation" {
entry:
  %data = alloca [16 x i8], align 4
  %field = getelementptr i8, ptr %data, i64 4
  call void @llvm.memset.p0.i64(ptr %data, i8 0, i64 16, i1 false)
  br label %loop
loop:
  call void @rl.call(i32 0, ptr %data)
  %number = call i32 @rl.inlined_callee(i32 2)
  %inlined = icmp eq i32 %number, 1
  br i1 %inlined, label %callee, label %returned
callee:
  store i32 7, ptr %field
  br label %returned
returned:
  %result = load i32, ptr %field
  %real = bitcast i32 %result to float
  %again = fcmp olt float %real, 1.0
  br i1 %again, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @indexed(
; CHECK:       store i32 7, ptr %data
define void @indexed() "rl.stage"="ray-generation" {
  %data = alloca [16 x i8], align 4
  call void @rl.call(i32 0, ptr %data)
  %number = call i32 @rl.inlined_callee(i32 2)
  store i32 7, ptr %data
  %element = getelementptr i32, ptr %data, i32 %number
  store i32 8, ptr %element
  ret void
}

; CHECK-LABEL: @overlapping(
; CHECK:       store i64 7, ptr %data
define void @overlapping() "rl.stage"="ray-generation" {
  %data = alloca [16 x i8], align 8
  call void @rl.call(i32 0, ptr %data)
  %number = call i32 @rl.inlined_callee(i32 2)
  store i64 7, ptr %data
  %half = getelementptr i8, ptr %data, i64 4
  store i32 8, ptr %half
  ret void
}

; CHECK-LABEL: @nothing_inlined(
; CHECK:       store i32 7, ptr %data
define void @nothing_inlined() "rl.stage"="ray-generation" {
  %data = alloca [16 x i8], align 4
  call void @rl.call(i32 0, ptr %data)
  store i32 7, ptr %data
  ret void
}

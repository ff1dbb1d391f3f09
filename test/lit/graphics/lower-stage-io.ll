; RUN: raylathe-opt -passes='igc-push-analysis,function(lower-stage-io<report>,early-cse),deliver-pushed' %s \
; RUN:   | FileCheck %s

; CHECK: inputs: 2, of which 1 pushed
; CHECK-NEXT: outputs: 1
; CHECK-NEXT: inputs: 2, of which 1 pushed
; CHECK-NEXT: outputs: 1
; CHECK-NEXT: has side effects
; CHECK-NEXT: has early tests

@memory = external global float

; Rows are 1088 bytes apart. The inputs start at byte 2240, and the outputs at 141504.
; CHECK-LABEL: define void @vertex()
; CHECK: call i32 @rl.builtin(i32 4, i32 0)
; CHECK: [[OWN:%.+]] = getelementptr i32
; CHECK-NEXT: getelementptr i8, ptr [[OWN]], i64 3328
; CHECK: getelementptr i8, ptr [[OWN]], i64 132800
; CHECK: [[OUTPUT:%.+]] = getelementptr i8, ptr [[OWN]], i64 141504
; CHECK-NEXT: store float %sum, ptr [[OUTPUT]]
; CHECK-NEXT: ret void
define void @vertex() "rl.stage"="vertex" {
  %pushed = call float @rl.input.f32(i32 0, i32 1, i32 1)
  %pulled = call float @rl.input.f32(i32 30, i32 0, i32 1)
  %sum = fadd float %pushed, %pulled
  call void @rl.output.f32(i32 0, float %sum)
  call void @rl.output.f32(i32 135, float 0.0)  ; a clip distance that clips nothing
  ret void
}

; Inputs are read before the stop, and without perspective there is no division.
; CHECK-LABEL: define void @fragment()
; CHECK-NOT: fdiv
; CHECK: %linear = call float @llvm.fma.f32
; CHECK: call void @rl.traverse
; CHECK-NEXT: %sum = fadd
; CHECK-COUNT-2: store float %sum
; CHECK-NEXT: ret void
define void @fragment() "rl.stage"="fragment" "rl.early-tests" {
  call void @rl.traverse(ptr @memory)
  %flat = call float @rl.input.f32(i32 0, i32 0, i32 0)
  %linear = call float @rl.input.f32(i32 5, i32 0, i32 5)
  %sum = fadd float %flat, %linear
  store float %sum, ptr @memory
  call void @rl.output.f32(i32 0, float %sum)
  call void @rl.output.f32(i32 36, float %sum)  ; a depth that comes too late
  ret void
}

declare float @rl.input.f32(i32, i32, i32)
declare void @rl.output.f32(i32, float)
declare void @rl.traverse(ptr)

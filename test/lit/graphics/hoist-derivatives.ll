; RUN: raylathe-opt -passes='hoist-derivatives' %s | FileCheck %s

@memory = external global float

; CHECK-LABEL: @takes_its_arithmetic_along(
; CHECK-NEXT: entry:
; CHECK-NEXT: %input = call float @rl.input.f32
; CHECK-NEXT: %scaled = fmul
; CHECK-NEXT: %change = call float @rl.derivative
; CHECK-NEXT: br i1 %taken
; CHECK: %unrelated = fadd
define void @takes_its_arithmetic_along(i1 %taken) {
entry:
  br i1 %taken, label %then, label %end
then:
  %input = call float @rl.input.f32(i32 0, i32 0, i32 2)
  %unrelated = fadd float %input, 1.0
  %scaled = fmul float %input, 2.0
  %change = call float @rl.derivative(float %scaled, i32 0, i1 true)
  br label %end
end:
  ret void
}

; CHECK-LABEL: @stops_at_a_load_that_may_change(
; CHECK: %loaded = load
; CHECK-NEXT: %sum = fadd
; CHECK-NEXT: %change = call float @rl.derivative
; CHECK-NEXT: call void @rl.traverse
define void @stops_at_a_load_that_may_change() {
  store float 1.0, ptr @memory
  %loaded = load float, ptr @memory
  call void @rl.traverse(ptr @memory)
  %sum = fadd float %loaded, 1.0
  %change = call float @rl.derivative(float %sum, i32 0, i1 true)
  ret void
}

; CHECK-LABEL: @passes_a_uniform_buffer(
; CHECK: %scale = load
; CHECK-NEXT: %change = call float @rl.derivative
; CHECK-NEXT: br i1 %taken
define void @passes_a_uniform_buffer(i1 %taken, ptr %descriptor) {
  br i1 %taken, label %then, label %end
then:
  %buffer = call ptr @rl.buffer.address(ptr %descriptor, i32 0, i32 8, i1 false)
  %member = getelementptr i8, ptr %buffer, i64 4
  %scale = load float, ptr %member, !invariant.load !{}
  %change = call float @rl.derivative(float %scale, i32 0, i1 true)
  br label %end
end:
  ret void
}

; CHECK-LABEL: @enters_no_loop(
; CHECK: after:
; CHECK-NEXT: %change = call float @rl.derivative
; CHECK-NEXT: br i1 %taken
define void @enters_no_loop(i1 %taken, float %limit) {
entry:
  br label %loop
loop:
  %x = phi float [0.0, %entry], [%next, %loop]
  %next = fadd float %x, 1.0
  %again = fcmp olt float %next, %limit
  br i1 %again, label %loop, label %after
after:
  br i1 %taken, label %then, label %end
then:
  %change = call float @rl.derivative(float %next, i32 1, i1 true)
  br label %end
end:
  ret void
}

declare float @rl.input.f32(i32, i32, i32)
declare float @rl.derivative(float, i32, i1)
declare ptr @rl.buffer.address(ptr, i32, i32, i1)
declare void @rl.traverse(ptr)

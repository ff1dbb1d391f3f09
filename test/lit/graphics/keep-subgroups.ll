; RUN: raylathe-opt -passes='keep-subgroups' %s | FileCheck %s

@memory = external global i1

; CHECK: define void @derivative_before_the_stop() [[FREE:#[0-9]+]]
; CHECK-NOT: rl.suspend
define void @derivative_before_the_stop() "rl.stage"="fragment" {
  %change = call float @rl.derivative(float 1.0, i32 0, i1 true)
  call void @rl.traverse(ptr @memory)
  ret void
}

; CHECK: define void @derivative_in_the_next_iteration() [[KEPT:#[0-9]+]]
; CHECK: call void @rl.suspend
; CHECK-NEXT: %change =
define void @derivative_in_the_next_iteration() "rl.stage"="fragment" {
  br label %loop
loop:
  %change = call float @rl.derivative(float 1.0, i32 0, i1 true)
  call void @rl.traverse(ptr @memory)
  %again = load i1, ptr @memory
  br i1 %again, label %loop, label %end
end:
  ret void
}

; CHECK: attributes [[FREE]] = { "rl.stage"="fragment" }
; CHECK: attributes [[KEPT]] = { "rl.keeps-subgroups"

declare float @rl.derivative(float, i32, i1)
declare void @rl.traverse(ptr)

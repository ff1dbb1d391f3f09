; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='split' > %t
; RUN: FileCheck %s < %t

@memory = external global [64 x i32]

; Sites are numbered as structured code would be, whatever the order of the blocks: a loop's all come before
; that of a block which leaves it. Subgroups rely on this to meet again. Here each action is its site's number.
; CHECK-DAG: call void @rl.leave(i32 1, i32 1)
; CHECK-DAG: call void @rl.leave(i32 2, i32 2)
; CHECK-DAG: call void @rl.leave(i32 3, i32 3)
; CHECK-DAG: call void @rl.leave(i32 4, i32 4)
define void @main() "rl.stage"="compute" {
  br label %header
after:
  call void @rl.suspend(i32 4)
  ret void
latch:
  call void @rl.suspend(i32 3)
  br label %header
branch:
  call void @rl.suspend(i32 2)
  br label %latch
header:
  call void @rl.suspend(i32 1)
  %leaves = load i1, ptr @memory
  br i1 %leaves, label %after, label %body
body:
  %skips = load volatile i1, ptr @memory
  br i1 %skips, label %latch, label %branch
}

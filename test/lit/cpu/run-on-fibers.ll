; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='function(sroa),split,lower-continuations,run-on-fibers' \
; RUN:   | FileCheck %s

; The variable stays, and the stops are numbered in the order of the code, not of the blocks.
; CHECK:      define internal i32 @main.whole({{.*}}ptr{{.*}} %frame)
; CHECK:      %kept = alloca i32
; CHECK:      call void @rlSuspendFiber(ptr %frame, i32 34)
; CHECK:      call void @rlSuspendFiber(ptr %frame, i32 16)
; CHECK:      define i32 @main(
; CHECK-NEXT: call i32 @rlStartFiber(ptr %3, i32 {{[0-9]+}}, ptr @main.whole, ptr %0, ptr %1, ptr %2, ptr %3)
; CHECK:      define i32 @main.resume(
; CHECK-NEXT: call i32 @rlResumeFiber(ptr %3)
define void @main() "rl.stage"="compute" "rl.workgroup-size"="1,1,1" {
  %kept = alloca i32
  store i32 1, ptr %kept
  br label %first
second:
  call void @rl.suspend(i32 2)
  ret void
first:
  call void @rl.suspend(i32 0)
  br label %second
}

!llvm.module.flags = !{!100}
!100 = !{i32 7, !"rl.debugger", i32 1}

; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes=bound-ids | FileCheck %s

; CHECK: %y = call range(i32 0, 5) i32
; CHECK: %index = call range(i32 0, 20) i32
; CHECK: %subgroup = call range(i32 0, 3) i32
; CHECK: %global = call i32
define void @main() "rl.stage"="compute" "rl.workgroup-size"="4,5,1" {
  %y = call i32 @rl.builtin(i32 3, i32 1)
  %index = call i32 @rl.builtin(i32 4, i32 0)
  %subgroup = call i32 @rl.builtin(i32 7, i32 0)
  %global = call i32 @rl.builtin(i32 0, i32 0)
  ret void
}

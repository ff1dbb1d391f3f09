; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='function(lower-stops),split,lower-continuations' > %t
; RUN: FileCheck %s --implicit-check-not='call {{.*}}@rl.' < %t
; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='function(lower-stops),split,lower-continuations<4>' \
; RUN:   | FileCheck %s --check-prefix=LOCKSTEP

; In lockstep, a batch of 4 is one row of this workgroup, so its y is the same in all lanes.
; LOCKSTEP-NOT: i8, ptr %invocation
; LOCKSTEP: [[FIRST:%.*]] = load i32, ptr
; LOCKSTEP-NEXT: [[ROW:%.*]] = udiv i32 [[FIRST]], 4
; LOCKSTEP-NEXT: %local = urem i32 [[ROW]], 5
; LOCKSTEP-NEXT: getelementptr i8, ptr %workgroup,
; LOCKSTEP-NEXT: %shared = load ptr

@memory = external global [64 x i32]

; An outcome is 16 * site + action.
; CHECK-LABEL: define i32 @main(ptr noalias %globals, ptr noalias %workgroup, ptr noalias %invocation, ptr noalias %frame)
; CHECK: [[FIELD:%.*]] = getelementptr i8, ptr %invocation, i64
; CHECK-NEXT: [[ID:%.*]] = load i32, ptr [[FIELD]], {{.*}} !invariant.load
; CHECK-NEXT: %local = urem i32 [[ID]], 5
; CHECK: getelementptr i8, ptr %invocation,
; CHECK-NEXT: %shared = load ptr
; CHECK: store i32 %word, ptr %frame
; CHECK-NEXT: ret i32 [[#16 + 2]]
; CHECK-LABEL: define i32 @main.1(
; CHECK: load i32, ptr %frame
; CHECK: store i32 3, ptr @memory
; CHECK-NEXT: ret i32 6
define void @main() "rl.stage"="compute" "rl.workgroup-size"="4,5,1" "rl.workgroup-memory"="4" {
  %local = call i32 @rl.builtin(i32 3, i32 1)
  %shared = call ptr @rl.workgroup.memory()
  store i32 %local, ptr %shared
  %word = load i32, ptr @memory
  call void @rl.barrier()
  store i32 %word, ptr @memory
  %subgroups = call i32 @rl.builtin(i32 8, i32 0)
  store i32 %subgroups, ptr @memory
  ret void
}

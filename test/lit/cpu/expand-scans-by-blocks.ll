; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='expand-scans<32>' > %t
; RUN: FileCheck %s --implicit-check-not='call {{.*}}@rl.subgroup.{{scan|shuffle}}' < %t

@memory = external global i32

; CHECK-LABEL: @five_steps(
; CHECK-COUNT-5: call i32 @rl.subgroup.shuffle.i32
; CHECK: %sum = select
define void @five_steps() "rl.stage"="compute" {
  %value = load i32, ptr @memory
  %sum = call i32 @rl.subgroup.scan.i32(i32 %value, i32 0, i32 1, i32 0)
  ret void
}

; CHECK-LABEL: @two_steps_and_the_total_of_a_cluster(
; CHECK-COUNT-2: call i32 @rl.subgroup.shuffle.i32
; CHECK: shl i32 15,
; CHECK: %sum = call i32 @rl.subgroup.shuffle.i32
define void @two_steps_and_the_total_of_a_cluster() "rl.stage"="compute" {
  %value = load i32, ptr @memory
  %sum = call i32 @rl.subgroup.scan.i32(i32 %value, i32 0, i32 0, i32 4)
  ret void
}

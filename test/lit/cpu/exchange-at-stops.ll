; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='exchange-at-stops' > %t
; RUN: FileCheck %s --implicit-check-not='call {{.*}}@rl.{{subgroup|suspend}}' < %t

@memory = external global [64 x i32]

; CHECK-LABEL: @shuffles_of_one_value_share_a_stop(
; CHECK: call void @rl.suspend(i32 3)
; CHECK: and i32 %lane, 7
; CHECK: %first = trunc
; CHECK: %second = trunc
; CHECK: call void @rl.traverse
; CHECK: call void @rl.suspend(i32 3)
; CHECK: %third = trunc
define void @shuffles_of_one_value_share_a_stop(i32 %value, i32 %lane) {
  %first = call i32 @rl.subgroup.shuffle.i32(i32 %value, i32 %lane)
  %second = call i32 @rl.subgroup.shuffle.i32(i32 %value, i32 1)
  call void @rl.traverse(ptr @memory)
  %third = call i32 @rl.subgroup.shuffle.i32(i32 %value, i32 2)
  ret void
}

; CHECK-LABEL: @ballot(
; CHECK: zext i1 %vote to i64
; CHECK: call void @rl.suspend(i32 3)
; CHECK-COUNT-8: load i64
; CHECK: ret i32 %lanes
define i32 @ballot(i1 %vote) {
  %lanes = call i32 @rl.subgroup.ballot(i1 %vote)
  ret i32 %lanes
}

; CHECK-LABEL: @barrier(
; CHECK-NEXT: call void @rl.suspend(i32 0)
define void @barrier() {
  call void @rl.subgroup.barrier()
  ret void
}

; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='expand-scans' > %t
; RUN: FileCheck %s --implicit-check-not='call {{.*}}@rl.subgroup.scan' < %t

@memory = external global [64 x i32]

; CHECK-LABEL: @adds_in_lane_order(
; CHECK: call i32 @rl.subgroup.ballot(i1 true)
; CHECK: [[SHARE:%.*]] = call float @rl.subgroup.shuffle.f32(float %value, i32 0)
; CHECK-NEXT: fadd float 0.0{{.*}}, [[SHARE]]
; CHECK: [[SUM:%.*]] = select
; CHECK-NEXT: [[SHARE:%.*]] = call float @rl.subgroup.shuffle.f32(float %value, i32 1)
; CHECK-NEXT: fadd float [[SUM]], [[SHARE]]
; CHECK-COUNT-6: @rl.subgroup.shuffle.f32
; CHECK: %sum = select
define void @adds_in_lane_order() "rl.stage"="compute" {
  %value = load float, ptr @memory
  %sum = call float @rl.subgroup.scan.f32(float %value, i32 0, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @exclusive_minimum(
; CHECK: [[LANE:%.*]] = call i32 @rl.subgroup.lane()
; CHECK-NEXT: shl i32 1, [[LANE]]
; CHECK: @llvm.smin.i32(i32 2147483647,
define void @exclusive_minimum() "rl.stage"="miss" {
  %value = load i32, ptr @memory
  %least = call i32 @rl.subgroup.scan.i32(i32 %value, i32 2, i32 2, i32 0)
  ret void
}

; CHECK-LABEL: @clusters_of_four(
; CHECK: [[LANE:%.*]] = call i32 @rl.builtin(i32 6, i32 0)
; CHECK-NEXT: [[FIRST:%.*]] = and i32 [[LANE]], -4
; CHECK-NEXT: shl i32 15, [[FIRST]]
define void @clusters_of_four() "rl.stage"="compute" {
  %value = load i32, ptr @memory
  %sum = call i32 @rl.subgroup.scan.i32(i32 %value, i32 0, i32 0, i32 4)
  ret void
}

; CHECK-LABEL: @votes_on_booleans(
; CHECK: [[ACTIVE:%.*]] = call i32 @rl.subgroup.ballot(i1 true)
; CHECK-NEXT: [[ALL:%.*]] = call i32 @rl.subgroup.ballot(i1 %value)
; CHECK-NEXT: [[VOTES:%.*]] = and i32 [[ALL]], [[ACTIVE]]
; CHECK-NEXT: %every = icmp eq i32 [[VOTES]], [[ACTIVE]]
define void @votes_on_booleans() "rl.stage"="compute" {
  %value = load i1, ptr @memory
  %every = call i1 @rl.subgroup.scan.i1(i1 %value, i32 8, i32 0, i32 0)
  ret void
}

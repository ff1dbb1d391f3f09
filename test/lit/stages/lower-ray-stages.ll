; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='lower-ray-stages' > %t
; RUN: FileCheck %s -D#RETURN=7 -D#IGNORE=8 --implicit-check-not='call {{.*}}@rl.incoming' < %t

@memory = external global [64 x i32]

; CHECK-LABEL: @reads_its_ray_before_a_nested_trace(
; CHECK: getelementptr i8, ptr {{.*}}, i64 4
; CHECK-NEXT: load float
; CHECK: call void @rl.trace(
; CHECK-NEXT: store float
; CHECK-NEXT: call void @rl.leave(i32 [[#RETURN]], i32 0)
; CHECK-NEXT: unreachable
define void @reads_its_ray_before_a_nested_trace(ptr %payload) "rl.stage"="miss" "rl.has-payload" {
  call void @rl.trace(i64 1, i32 0, i32 255, i32 0, i32 0, i32 0, float 0.0, float 0.0, float 0.0, float 0.0,
                      float 0.0, float 0.0, float 1.0, float 9.0, ptr %payload)
  %origin.y = call float @rl.incoming.value.f32(i32 0, i32 1)
  store float %origin.y, ptr @memory
  ret void
}

; CHECK-LABEL: @finds_the_hit_kind_in_its_frame(
; CHECK: [[FRAME:%.*]] = call ptr @rl.frame()
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr i8, ptr [[FRAME]], i64 16
; CHECK-NEXT: %kind = load i32, ptr [[FIELD]], {{.*}} !invariant.load
define void @finds_the_hit_kind_in_its_frame() "rl.stage"="closest-hit" {
  %kind = call i32 @rl.incoming.value.i32(i32 18, i32 0)
  store i32 %kind, ptr @memory
  ret void
}

; A report may have moved the far limit.
; CHECK-LABEL: @reads_the_far_limit_in_place(
; CHECK: store i32 1, ptr @memory
; CHECK: load float
; CHECK: call void @rl.leave(i32 [[#IGNORE]], i32 0)
define void @reads_the_far_limit_in_place() "rl.stage"="intersection" {
  store i32 1, ptr @memory
  %limit = call float @rl.incoming.value.f32(i32 3, i32 0)
  store float %limit, ptr @memory
  ret void
}

; CHECK-LABEL: @verdicts(
; CHECK: ignore:
; CHECK-NEXT: call void @rl.leave(i32 [[#IGNORE]], i32 0)
; CHECK: end:
; CHECK-NEXT: call void @rl.leave(i32 [[#IGNORE + 2]], i32 0)
; CHECK: accept:
; CHECK-NEXT: call void @rl.leave(i32 [[#IGNORE + 1]], i32 0)
define void @verdicts() "rl.stage"="any-hit" {
  %choice = load i32, ptr @memory
  switch i32 %choice, label %accept [i32 0, label %ignore  i32 1, label %end]
ignore:
  call void @rl.ignore_hit()
  unreachable
end:
  call void @rl.end_search()
  unreachable
accept:
  ret void
}

; CHECK-LABEL: @lane_may_change_at_a_trace(
; CHECK: %lane = call i32 @rl.subgroup.lane()
; CHECK: ret void
define void @lane_may_change_at_a_trace() "rl.stage"="ray-generation" {
  %lane = call i32 @rl.builtin(i32 6, i32 0)
  ret void
}

; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='fuse-any-hit' > %t
; RUN: FileCheck %s -D#IGNORE=8 -D#END_SEARCH=11 --implicit-check-not=define \
; RUN:   --implicit-check-not='call {{.*}}@rl.{{report_hit|ignore_hit|incoming}}' < %t

@memory = external global [64 x i32]

; CHECK-LABEL: define void @intersection(
; CHECK: fcmp oge float %t,
; CHECK: fcmp ole float %t,
; CHECK: br i1 {{.*}}, label %{{.*}}, label %reported

; The any-hit shader sees the report, and writes the caller's payload.
; CHECK: [[PAYLOAD:%.*]] = load ptr, {{.*}} !invariant.load
; CHECK: store i32 7, ptr [[PAYLOAD]]
; CHECK: fcmp olt float %t, 1.0

; Nothing is committed before the verdict.
; CHECK-NOT: store
; CHECK: [[COUNTS:%.*]] = icmp ne i32 %verdict{{[0-9]*}}, [[#IGNORE]]
; CHECK-NEXT: br i1 [[COUNTS]], label %{{.*}}, label %reported
; CHECK: store float %t,
; CHECK: [[KIND:%.*]] = getelementptr i8, ptr {{.*}}, i64 16
; CHECK-NEXT: store i32 7, ptr [[KIND]]
; CHECK: call void @rl.leave(i32 [[#END_SEARCH]], i32 0)

; CHECK: reported:
; CHECK-NEXT: %accepted = phi i1
; CHECK-DAG: [ true,
; CHECK-DAG: [ false,
; CHECK-DAG: [ false,
define void @intersection() "rl.stage"="intersection" {
  %attributes = alloca i32
  store i32 5, ptr %attributes
  %t = load float, ptr @memory
  %accepted = call i1 @rl.report_hit(float %t, i32 7, ptr %attributes, i32 4)
  store i1 %accepted, ptr @memory
  ret void
}

define void @any_hit(ptr %payload) "rl.stage"="any-hit" "rl.has-payload" {
  %kind = call i32 @rl.incoming.value.i32(i32 18, i32 0)
  store i32 %kind, ptr %payload
  %distance = call float @rl.incoming.value.f32(i32 3, i32 0)
  %near = fcmp olt float %distance, 1.0
  br i1 %near, label %ignore, label %accept
ignore:
  call void @rl.ignore_hit()
  unreachable
accept:
  ret void
}

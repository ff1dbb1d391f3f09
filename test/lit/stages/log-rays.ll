; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='function(log-shaders,log-queries)' | FileCheck %s

; The values of a call to the log start with its step.
; CHECK-LABEL: @traces(
; CHECK:      [[TOKEN:%.+]] = call i64 {{.*}}@rl.host({{.*}}, i32 0){{$}}
; CHECK:      icmp ne i64 [[TOKEN]], 0
; CHECK:      @rl.host({{.*}}, i32 5, i64 [[TOKEN]], ptr %payload, i32 -1, float 1.0
; CHECK:      @rl.trace(
; CHECK-NEXT: icmp ne i64 [[TOKEN]], 0
; CHECK:      @rl.host({{.*}}, i32 7, i64 [[TOKEN]],
; CHECK:      @rl.host({{.*}}, i32 2, i64 [[TOKEN]],
define void @traces() "rl.stage"="ray-generation" {
  %payload = alloca i32
  call void @rl.trace(i64 0, i32 0, i32 1, i32 0, i32 0, i32 0, float 1.0, float 0.0, float 0.0, float 0.0, float 1.0, float 0.0, float 0.0, float 1.0, ptr %payload)
  ret void
}

; Each end gives its verdict.
; CHECK-LABEL: @judges(
; CHECK:      [[TOKEN:%.+]] = call i64 {{.*}}@rl.host({{.*}}, i32 1){{$}}
; CHECK:      @rl.host({{.*}}, i32 3, i64 [[TOKEN]],
; CHECK:      @rl.host({{.*}}, i32 4, i64 [[TOKEN]], i32 8)
; CHECK:      @rl.ignore_hit()
define void @judges() "rl.stage"="any-hit" {
  call void @rl.ignore_hit()
  unreachable
}

; Both handles will be 0, so their groups tell these apart.
; CHECK-LABEL: @queries(
; CHECK: @rl.host({{.*}}, i32 10, i64 {{%[0-9]+}}, i32 0, i32 %first,
; CHECK: @rl.host({{.*}}, i32 13, i64 {{%[0-9]+}}, i32 1, i32 %second)
define void @queries() "rl.stage"="compute" "rl.workgroup-size"="1,1,1" {
  %first = call i32 @rl.query.allocate(i32 0)
  %second = call i32 @rl.query.allocate(i32 0)
  call void @rl.query.initialize(i32 %first, i64 0, i32 0, i32 1, float 0.0, float 0.0, float 0.0, float 0.0, float 1.0, float 0.0, float 0.0, float 1.0)
  call void @rl.query.abort(i32 %second)
  ret void
}

; CHECK-LABEL: @has_no_rays(
; CHECK-NEXT: ret void
define void @has_no_rays() "rl.stage"="ray-generation" {
  ret void
}

declare void @rl.query.abort(i32)
declare i32 @rl.query.allocate(i32)
declare void @rl.query.initialize(i32, i64, i32, i32, float, float, float, float, float, float, float, float)

!llvm.module.flags = !{!100}
!100 = !{i32 7, !"rl.ray-log", i32 1}

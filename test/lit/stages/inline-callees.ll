; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='function(measure-payloads),lower-ray-stages,inline-callees' \
; RUN:   | FileCheck %s --implicit-check-not=define

; CHECK: define void @caller(
define void @caller(ptr dereferenceable(4) %unused) "rl.stage"="closest-hit" "rl.has-payload" {
  %small = alloca i32
  %large = alloca [20 x i8], align 4

; Shaders 1 and 2: the payloads of 3 and 4 do not fit, 5 is of another kind, and 6 stops.
; CHECK:      @rl.trace({{.*}} ptr %small)
; CHECK-NEXT: [[NUMBER:%.+]] = call i32 @rl.inlined_callee(i32 6)
; CHECK-NEXT: switch i32 [[NUMBER]], label %[[RETURNED:.+]] [
; CHECK:      call ptr @rl.callee_frame()
; CHECK:      [[KIND:%.+]] = load i32, ptr {{%[^ ]+}}, align 4{{$}}
; CHECK:      store i32 [[KIND]], ptr %small
; CHECK:      store i32 2, ptr %small
; CHECK:      [[RETURNED]]:
  call void @rl.trace(i64 0, i32 0, i32 1, i32 0, i32 0, i32 0, float 0.0, float 0.0, float 0.0, float 0.0, float 1.0, float 0.0, float 0.0, float 1.0, ptr %small)

; This ray skips its closest-hit shader, which leaves 4.
; CHECK:      @rl.trace({{.*}} ptr %large)
; CHECK-NEXT: call i32 @rl.inlined_callee(i32 16)
; CHECK:      store i32 4, ptr %large
  call void @rl.trace(i64 0, i32 8, i32 1, i32 0, i32 0, i32 0, float 0.0, float 0.0, float 0.0, float 0.0, float 1.0, float 0.0, float 0.0, float 1.0, ptr %large)

; CHECK:      @rl.call(i32 0, ptr %small)
; CHECK-NEXT: call i32 @rl.inlined_callee(i32 32)
; CHECK:      store i32 5, ptr %small
  call void @rl.call(i32 0, ptr %small)

; CHECK:      @rl.call(i32 0, ptr %large)
; CHECK-NOT:  call i32 @rl.inlined_callee
  call void @rl.call(i32 0, ptr %large)
  ret void
}

define void @one(ptr dereferenceable(4) %payload) "rl.stage"="closest-hit" "rl.has-payload" {
  %kind = call i32 @rl.incoming.value.i32(i32 18, i32 0)
  store i32 %kind, ptr %payload
  ret void
}

define void @two(ptr dereferenceable(4) %payload) "rl.stage"="miss" "rl.has-payload" {
  store i32 2, ptr %payload
  ret void
}

define void @three(ptr dereferenceable(20) %payload) "rl.stage"="closest-hit" "rl.has-payload" {
  store i32 3, ptr %payload
  ret void
}

define void @four(ptr dereferenceable(20) %payload) "rl.stage"="miss" "rl.has-payload" {
  store i32 4, ptr %payload
  ret void
}

define void @five(ptr dereferenceable(4) %data) "rl.stage"="callable" "rl.has-callable-data" {
  store i32 5, ptr %data
  ret void
}

define void @six(ptr dereferenceable(4) %payload) "rl.stage"="miss" "rl.has-payload" {
  call void @rl.call(i32 0, ptr %payload)
  ret void
}

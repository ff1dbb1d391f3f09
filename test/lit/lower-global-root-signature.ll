; The header, abi::DispatchGlobals, takes 144 bytes.
; RUN: raylathe-opt %s -passes=lower-global-root-signature-pass \
; RUN:   | FileCheck %s -D#HEADER=144 --implicit-check-not='call {{.*}}@rl.root.global'

; CHECK-LABEL: @constant_index(
; CHECK-NEXT: [[GLOBALS:%.*]] = call ptr @rl.globals()
; CHECK-NEXT: [[ADDRESS:%.*]] = getelementptr i8, ptr [[GLOBALS]], i64 [[#HEADER + 12]]
; CHECK-NEXT: %word = load i32, ptr [[ADDRESS]], align 4, !invariant.load
; CHECK-NEXT: ret i32 %word
define i32 @constant_index() {
  %word = call i32 @rl.root.global.i32(i32 3)
  ret i32 %word
}

; CHECK-LABEL: @run_time_index(
; CHECK-NEXT: [[WIDE:%.*]] = zext i32 %i to i64
; CHECK-NEXT: [[BYTES:%.*]] = shl i64 [[WIDE]], 2
; CHECK-NEXT: [[OFFSET:%.*]] = add i64 [[BYTES]], [[#HEADER]]
; CHECK: getelementptr i8, ptr {{.*}}, i64 [[OFFSET]]
; CHECK-NEXT: %address = load i64, {{.*}} align 4, !invariant.load
define i64 @run_time_index(i32 %i) {
  %address = call i64 @rl.root.global.i64(i32 %i)
  ret i64 %address
}

; CHECK-LABEL: @alignment(
; CHECK: i64 [[#HEADER + 4]]
; CHECK-NEXT: %odd = load i64, {{.*}} align 4,
; CHECK: i64 [[#HEADER + 32]]
; CHECK-NEXT: %even = load i64, {{.*}} align 8,
; CHECK: %vector = load <4 x float>, {{.*}} align 4,
define void @alignment() {
  %odd = call i64 @rl.root.global.i64(i32 1)
  %even = call i64 @rl.root.global.i64(i32 8)
  %vector = call <4 x float> @rl.root.global.v4f32(i32 5)
  ret void
}

declare i32 @rl.root.global.i32(i32)
declare i64 @rl.root.global.i64(i32)
declare <4 x float> @rl.root.global.v4f32(i32)

; RUN: raylathe-opt %s -passes='bind-resources<constants=4;binding=0:1:1:4:32:16:0;binding=2:0:3:6:100:48:32;binding=3:0:0:8:0:16:0>' \
; RUN:   | FileCheck %s --implicit-check-not='call ptr @rl.descriptor' --implicit-check-not='call i32 @rl.push_constant'
; RUN: not raylathe-opt %s -passes='bind-resources<binding=0:1:1:4:32:16:0>' 2>&1 | FileCheck %s --check-prefix=MISSING
; RUN: not raylathe-opt %s -passes='bind-resources<binding=0:1>' 2>&1 | FileCheck %s --check-prefix=MALFORMED
; RUN: raylathe-opt %s -passes='bind-resources<constants=4;binding=0:1:1:4:32:16:0;binding=2:0:3:6:100:48:32;binding=3:0:0:8:0:16:0>,instcombine<no-verify-fixpoint>,lower-global-root-signature-pass' \
; RUN:   | FileCheck %s --check-prefix=OPTIMISED

; MISSING: error: the shader uses set 2, binding 0, which the pipeline layout lacks
; MALFORMED: bind-resources: bad parameter 'binding=0:1'

; CHECK-LABEL: @single(
; CHECK-NEXT: [[WORDS:%.*]] = call i64 @rl.root.global.i64(i32 4)
; CHECK-NEXT: %table = inttoptr i64 [[WORDS]] to ptr
; CHECK-NEXT: %d = getelementptr i8, ptr %table, i64 32
; CHECK-NEXT: ret ptr %d
define ptr @single() {
  %d = call ptr @rl.descriptor(i32 0, i32 1, i32 0, i32 0)
  ret ptr %d
}

; 100 + 2 * 48 + 32
; CHECK-LABEL: @sampler_of_last_element(
; CHECK-NEXT: call i64 @rl.root.global.i64(i32 6)
; CHECK: %d = getelementptr i8, ptr %table, i64 228
define ptr @sampler_of_last_element() {
  %d = call ptr @rl.descriptor(i32 2, i32 0, i32 2, i32 1)
  ret ptr %d
}

; CHECK-LABEL: @past_the_array(
; CHECK-NEXT: [[GLOBALS:%.*]] = call ptr @rl.globals()
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr i8, ptr [[GLOBALS]], i64 16
; CHECK-NEXT: %d = load ptr, ptr [[FIELD]], align 8, !invariant.load
; CHECK-NEXT: ret ptr %d
define ptr @past_the_array() {
  %d = call ptr @rl.descriptor(i32 2, i32 0, i32 3, i32 0)
  ret ptr %d
}

; CHECK-LABEL: @empty_array(
; CHECK-NOT: rl.root.global
; CHECK: %d = load ptr
define ptr @empty_array(i32 %i) {
  %d = call ptr @rl.descriptor(i32 3, i32 0, i32 %i, i32 0)
  ret ptr %d
}

; CHECK-LABEL: @run_time_index(
; CHECK-NEXT: [[INSIDE:%.*]] = icmp ult i32 %i, 3
; CHECK: [[INDEX:%.*]] = zext i32 %i to i64
; CHECK-NEXT: [[STEP:%.*]] = mul i64 [[INDEX]], 48
; CHECK-NEXT: [[OFFSET:%.*]] = add i64 [[STEP]], 100
; CHECK-NEXT: [[ELEMENT:%.*]] = getelementptr i8, ptr %table, i64 [[OFFSET]]
; CHECK: %d = select i1 [[INSIDE]], ptr [[ELEMENT]], ptr %zero.page
define ptr @run_time_index(i32 %i) {
  %d = call ptr @rl.descriptor(i32 2, i32 0, i32 %i, i32 0)
  ret ptr %d
}

; CHECK-LABEL: @push_constants(
; CHECK-NEXT: %last = call i32 @rl.root.global.i32(i32 3)
; CHECK-NEXT: %sum = add i32 %last, 0
define i32 @push_constants() {
  %last = call i32 @rl.push_constant(i32 3)
  %past = call i32 @rl.push_constant(i32 4)
  %sum = add i32 %last, %past
  ret i32 %sum
}

; The read itself stays inside the constants.
; CHECK-LABEL: @run_time_push_constant(
; CHECK-NEXT: [[INSIDE:%.*]] = icmp ult i32 %i, 4
; CHECK-NEXT: [[VALUE:%.*]] = call i32 @rl.root.global.i32(i32 %i) [[LIMIT:#[0-9]+]]
; CHECK-NEXT: %c = select i1 [[INSIDE]], i32 [[VALUE]], i32 0
; CHECK: attributes [[LIMIT]] = { "rl.last-word"="3" }
; OPTIMISED-LABEL: @run_time_push_constant(
; OPTIMISED: call i32 @llvm.umin.i32(i32 %i, i32 3)
define i32 @run_time_push_constant(i32 %i) {
  %c = call i32 @rl.push_constant(i32 %i)
  ret i32 %c
}

declare ptr @rl.descriptor(i32, i32, i32, i32)
declare i32 @rl.push_constant(i32)

; RUN: raylathe-opt %s -passes=merge-allocas | FileCheck %s --implicit-check-not='= alloca' --implicit-check-not='call void @llvm.lifetime'

; CHECK-LABEL: @one_after_the_other(
; CHECK-NEXT: %merged = alloca [40 x i8], align 16
; CHECK-NEXT: call void @use(ptr %merged)
; CHECK-NEXT: call void @use(ptr %merged)
define void @one_after_the_other() {
  %aligned = alloca <4 x float>, align 16
  %large = alloca [10 x i32]
  call void @llvm.lifetime.start(ptr %aligned)
  call void @use(ptr %aligned)
  call void @llvm.lifetime.end(ptr %aligned)
  call void @use(ptr %large)
  ret void
}

; CHECK-LABEL: @not_optimised(
; CHECK-NEXT: %a = alloca i32
; CHECK-NEXT: %b = alloca i32
define void @not_optimised() noinline optnone {
  %a = alloca i32
  %b = alloca i32
  call void @use(ptr %a)
  call void @use(ptr %b)
  ret void
}

; CHECK-LABEL: @uniform_and_not(
; CHECK-NEXT: %merged = alloca i32, align 4, !uniform
; CHECK-NEXT: %varying = alloca i32, align 4{{$}}
define void @uniform_and_not() {
  %a = alloca i32, !uniform !{i1 true}
  %varying = alloca i32
  %b = alloca i32, !uniform !{i1 true}
  call void @use(ptr %a)
  call void @use(ptr %varying)
  call void @use(ptr %b)
  ret void
}

; CHECK-LABEL: @interleaved(
; CHECK-NEXT: %a = alloca i32
; CHECK-NEXT: %b = alloca i32
define void @interleaved() {
  %a = alloca i32
  %b = alloca i32
  call void @use(ptr %a)
  call void @use(ptr %b)
  call void @use(ptr %a)
  ret void
}

; CHECK-LABEL: @meet_in_one_instruction(
; CHECK-NEXT: %a = alloca i32
; CHECK-NEXT: %b = alloca i32
define void @meet_in_one_instruction() {
  %a = alloca i32
  %b = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 4, i1 false)
  ret void
}

; Nine bytes, then eight aligned to 8, then a byte in the gap between them. Eight more do not fit.
; CHECK-LABEL: @side_by_side(
; CHECK-NEXT: %merged = alloca [24 x i8], align 8
; CHECK-NEXT: [[LONG:%.*]] = getelementptr i8, ptr %merged, i64 16
; CHECK-NEXT: %left.over = alloca i64
; CHECK-NEXT: [[BYTE:%.*]] = getelementptr i8, ptr %merged, i64 9
; CHECK: call void @use4(ptr %merged, ptr [[LONG]], ptr %left.over, ptr [[BYTE]])
define void @side_by_side() {
  %host = alloca [24 x i8]
  %nine = alloca [9 x i8]
  %long = alloca i64
  %left.over = alloca i64
  %byte = alloca i8
  call void @use(ptr %host)
  call void @use4(ptr %nine, ptr %long, ptr %left.over, ptr %byte)
  ret void
}

; CHECK-LABEL: @escape(
; CHECK-NEXT: %merged = alloca i32
; CHECK-NEXT: %after = alloca i32
; CHECK-NEXT: call void @use(ptr %merged)
; CHECK: call void @keep(ptr %merged)
define void @escape(i1 %c) {
  %escaping = alloca i32
  %before = alloca i32
  %after = alloca i32
  call void @use(ptr %before)
  br i1 %c, label %arm, label %exit
arm:
  call void @keep(ptr %escaping)
  br label %exit
exit:
  call void @use(ptr %after)
  ret void
}

; CHECK-LABEL: @carried_round_a_loop(
; CHECK-NEXT: %a = alloca i32
; CHECK-NEXT: %b = alloca i32
define void @carried_round_a_loop() {
  %a = alloca i32
  %b = alloca i32
  br label %loop
loop:
  call void @use(ptr %a)
  call void @use(ptr %b)
  br label %loop
}

; The payloads share, but the scratch array stays out of the frame.
; CHECK-LABEL: @payloads(
; CHECK-NEXT: %merged = alloca [32 x i8]
; CHECK-NEXT: %scratch = alloca [100 x i32]
define void @payloads() {
  %scratch = alloca [100 x i32]
  %first = alloca [4 x float]
  %second = alloca [8 x float]
  call void @use(ptr %scratch)
  call void @rl.call(i32 0, ptr %first)
  call void @rl.call(i32 1, ptr %second)
  ret void
}

; CHECK-LABEL: @unlike_variables(
; CHECK-NEXT: %plain = alloca i32
; CHECK-NEXT: %sized = alloca i32, i32 %count
; CHECK-NEXT: %elsewhere = alloca i32, align 4, addrspace(5)
define void @unlike_variables(i32 %count) {
  %plain = alloca i32
  %sized = alloca i32, i32 %count
  %elsewhere = alloca i32, addrspace(5)
  ret void
}

declare void @use(ptr captures(none))
declare void @use4(ptr captures(none), ptr captures(none), ptr captures(none), ptr captures(none))
declare void @keep(ptr)
declare void @rl.call(i32, ptr)

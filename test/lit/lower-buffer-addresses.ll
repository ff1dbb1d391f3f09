; RUN: raylathe-opt %s -passes=lower-buffer-addresses | FileCheck %s
; RUN: raylathe-opt %s -passes='lower-buffer-addresses,instsimplify' | FileCheck %s --check-prefix=EDGE

; CHECK-LABEL: @read(
; CHECK-NEXT: [[BUFFER:%.*]] = load ptr, ptr %d, align 4, !invariant.load
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr i8, ptr %d, i64 8
; CHECK-NEXT: [[SIZE:%.*]] = load i32, ptr [[FIELD]], align 4, !invariant.load
; CHECK-NEXT: [[LIMIT:%.*]] = call i32 @llvm.usub.sat.i32(i32 [[SIZE]], i32 11)
; CHECK-NEXT: %inside = icmp ult i32 %offset, [[LIMIT]]
; CHECK-NEXT: [[WIDE:%.*]] = zext i32 %offset to i64
; CHECK-NEXT: [[ADDRESS:%.*]] = getelementptr i8, ptr [[BUFFER]], i64 [[WIDE]]
; CHECK: %a = select i1 %inside, ptr [[ADDRESS]], ptr %zero.page
define ptr @read(ptr %d, i32 %offset) {
  %a = call ptr @rl.buffer.address(ptr %d, i32 %offset, i32 12, i1 false)
  ret ptr %a
}

; CHECK-LABEL: @write(
; CHECK: [[GLOBALS:%.*]] = call ptr @rl.globals()
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr i8, ptr [[GLOBALS]], i64 24
; CHECK-NEXT: %discard.page = load ptr, ptr [[FIELD]], align 8, !invariant.load
; CHECK-NEXT: %a = select i1 %inside, ptr {{.*}}, ptr %discard.page
define ptr @write(ptr %d, i32 %offset) {
  %a = call ptr @rl.buffer.address(ptr %d, i32 %offset, i32 4, i1 true)
  ret ptr %a
}

@buffer = global [64 x i8] zeroinitializer
@descriptor = constant { ptr, i32 } { ptr @buffer, i32 64 }
@null = constant { ptr, i32 } zeroinitializer

; EDGE-LABEL: @edges(
; EDGE: call void @use(ptr getelementptr {{.*}}@buffer, i64 48))
; EDGE: call void @use(ptr %zero.page{{[0-9]*}})
; EDGE: call void @use(ptr %zero.page{{[0-9]*}})
; EDGE: call void @use(ptr %zero.page{{[0-9]*}})
; EDGE: call void @use(ptr %zero.page{{[0-9]*}})
define void @edges() {
  %last = call ptr @rl.buffer.address(ptr @descriptor, i32 48, i32 16, i1 false)
  call void @use(ptr %last)
  %one.over = call ptr @rl.buffer.address(ptr @descriptor, i32 49, i32 16, i1 false)
  call void @use(ptr %one.over)
  %wraps = call ptr @rl.buffer.address(ptr @descriptor, i32 -8, i32 16, i1 false)
  call void @use(ptr %wraps)
  %too.large = call ptr @rl.buffer.address(ptr @descriptor, i32 0, i32 128, i1 false)
  call void @use(ptr %too.large)
  %of.null = call ptr @rl.buffer.address(ptr @null, i32 0, i32 1, i1 false)
  call void @use(ptr %of.null)
  ret void
}

declare void @use(ptr)
declare ptr @rl.buffer.address(ptr, i32, i32, i1)

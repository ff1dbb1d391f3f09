; RUN: raylathe-opt %s -passes=expand-memory-intrinsics \
; RUN:   | FileCheck %s --implicit-check-not='call void' --implicit-check-not=store

; CHECK-LABEL: @small_fill(
; CHECK-COUNT-3: store i32 [[#0x01010101]],
define void @small_fill(ptr %to) {
  call void @llvm.memset.p0.i64(ptr align 4 %to, i8 1, i64 12, i1 false)
  ret void
}

; CHECK-LABEL: @the_lesser_alignment_decides(
; CHECK-COUNT-4: load i16
; CHECK-COUNT-4: store i16
define void @the_lesser_alignment_decides(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 2 %from, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @a_remainder_and_a_loop(
; CHECK: getelementptr i8, ptr %to, i64 400
; CHECK: store i32 0
; CHECK: phi i64
; CHECK-COUNT-4: store i32 0
; CHECK: icmp eq i64 {{.*}}, 25
define void @a_remainder_and_a_loop(ptr %to) {
  call void @llvm.memset.p0.i64(ptr align 4 %to, i8 0, i64 404, i1 false)
  ret void
}

; RUN: raylathe-opt %s -passes=merge-loads | FileCheck %s

; CHECK-LABEL: @row(
; CHECK: [[LOW:%.*]] = and i32 {{%.*}}, 15
; CHECK: [[ALIGNED:%.*]] = icmp eq i32 [[LOW]], 0
; CHECK: br i1 [[ALIGNED]], label %[[WIDE:[0-9]+]], label %[[NARROW:[0-9]+]]
; CHECK: [[WIDE]]:
; CHECK: [[ROW:%.*]] = load <4 x i32>, ptr %p, align 16
; CHECK: [[LAST:%.*]] = extractelement <4 x i32> [[ROW]], i64 3
; CHECK: [[NARROW]]:
; CHECK-COUNT-4: load i32, ptr {{%.*}}, align 4
; CHECK: %d = phi i32 [ [[LAST]], %[[WIDE]] ]
define i32 @row(i64 %address) {
  %p = inttoptr i64 %address to ptr
  %p4 = getelementptr i8, ptr %p, i64 4
  %p8 = getelementptr i8, ptr %p, i64 8
  %p12 = getelementptr i8, ptr %p, i64 12
  %a = load i32, ptr %p
  %b = load i32, ptr %p4
  %c = load i32, ptr %p8
  %d = load i32, ptr %p12
  ret i32 %d
}

; CHECK-LABEL: @not_past_a_store_or_volatile(
; CHECK-NOT: <4 x i32>
; CHECK: ret void
define void @not_past_a_store_or_volatile(i64 %address, ptr %other) {
  %p = inttoptr i64 %address to ptr
  %p4 = getelementptr i8, ptr %p, i64 4
  %p8 = getelementptr i8, ptr %p, i64 8
  %p12 = getelementptr i8, ptr %p, i64 12
  %a = load i32, ptr %p
  store i32 0, ptr %other
  %b = load i32, ptr %p4
  %c = load i32, ptr %p8
  %d = load i32, ptr %p12
  %e = load volatile i32, ptr %p
  ret void
}

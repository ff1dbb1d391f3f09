; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes=check-calls \
; RUN:   | FileCheck %s --implicit-check-not='call void @rl.check.unwritten'

; CHECK-LABEL: @caller
; CHECK: %data = alloca [32 x i8]
; CHECK: [[DATA:%.*]] = getelementptr i8, ptr %data, i64 16
; CHECK: @llvm.memset{{.*}}, i8 -1, i64 12,
; CHECK: store i32 [[SIGNATURE:-?[0-9]+]], ptr %link
; CHECK: store ptr @site,
; CHECK: store ptr %link,
; CHECK-NEXT: @rl.call(i32 0, ptr [[DATA]])
define void @caller() "rl.stage"="ray-generation" {
  %data = alloca [12 x i8], align 4
  call void @rl.check.unwritten(ptr %data)
  call void @rl.call(i32 0, ptr %data)
  ret void
}

; A copy takes its shadow along. Anything else uses the value, and is written.
; CHECK-LABEL: @callee
; CHECK: icmp ne i32 %{{.*}}, [[SIGNATURE]]
; CHECK: @rl.host({{.*}}, i32 12, i32 12)
; CHECK: [[NUMBER:%.*]] = select i1 %{{.*}}, i32 0, i32 1
; CHECK-NEXT: %word = load
; CHECK-NOT: ptr %unwritten
; CHECK: icmp ne i32 [[NUMBER]], 0
; CHECK: store i32 %word, ptr %second
; CHECK: or i32 %{{.*}}, [[NUMBER]]
; CHECK: store i32 0, ptr
; CHECK-NEXT: store i32 %sum, ptr %third
; CHECK: @rl.host
define void @callee(ptr dereferenceable(12) %data) "rl.stage"="callable" "rl.has-callable-data" {
  %second = getelementptr i8, ptr %data, i64 4
  %third = getelementptr i8, ptr %data, i64 8
  %word = load i32, ptr %data
  store i32 %word, ptr %second
  %sum = add i32 %word, 1
  store i32 %sum, ptr %third
  ret void
}

declare void @rl.check.unwritten(ptr)

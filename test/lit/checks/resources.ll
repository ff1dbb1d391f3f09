; RUN: raylathe-opt %s -passes=check-resources | FileCheck %s --check-prefixes=CHECK,STRICT
; RUN: raylathe-opt %s -passes='check-resources<robust>' | FileCheck %s --check-prefixes=CHECK,ROBUST

; STRICT: c"set 2, binding 5\00"

; CHECK-LABEL: @buffer
; STRICT: %inside = icmp ult i32 %offset,
; STRICT: @rl.host({{.*}}, i32 %offset, i32 1, i64 %{{.*}}, i1 true, i32 %offset, i32 4, i32 %{{.*}})
; ROBUST-NOT: %inside
; ROBUST: [[KEPT:%.*]] = and i64 [[ADDRESS:%.*]], -3
; ROBUST-NEXT: icmp eq i64 [[KEPT]], 0
; ROBUST: @rl.host({{.*}}, i32 %offset, i32 1, i64 [[ADDRESS]])
; CHECK: @rl.buffer.address
define void @buffer() "rl.stage"="compute" {
  %offset = call i32 @rl.builtin(i32 0, i32 0)
  %descriptor = call ptr @rl.descriptor(i32 2, i32 5, i32 %offset, i32 0)
  %address = call ptr @rl.buffer.address(ptr %descriptor, i32 %offset, i32 4, i1 true)
  store i32 1, ptr %address
  ret void
}

; CHECK-LABEL: @indices
; CHECK: %own = icmp ult i64 %index, 3
; CHECK: @rl.host({{.*}}, i64 %index, i32 3)
; STRICT: @rl.host({{.*}}, i64 %index, i32 4)
; STRICT: and i1 %own, %inBuffer
; ROBUST-NOT: @rl.host
; ROBUST: and i1 %own, true
define void @indices() "rl.stage"="compute" {
  %id = call i32 @rl.builtin(i32 0, i32 0)
  %index = sext i32 %id to i64
  %own = call i1 @rl.check.index(i64 %index, i32 3, i1 false)
  %inBuffer = call i1 @rl.check.index(i64 %index, i32 4, i1 true)
  %both = and i1 %own, %inBuffer
  ret void
}

; CHECK-LABEL: @counter
; CHECK-NOT: @rl.host
; CHECK: ret void
define void @counter() "rl.stage"="compute" {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %goesOn = icmp slt i32 %i, 9
  br i1 %goesOn, label %body, label %end
body:
  %index = sext i32 %i to i64
  call i1 @rl.check.index(i64 %index, i32 9, i1 false)
  %next = add i32 %i, 1
  br label %test
end:
  ret void
}

; A NaN's store goes outside the image, unless the host allows it.
; CHECK-LABEL: @image
; CHECK: @rl_image_size(ptr %image, i32 1, i32 0, i32 1)
; CHECK: %answer = phi i1 [ true,
; CHECK: [[X:%.*]] = select i1 %answer, i32 %x, i32 -1
; CHECK: @rl_image_write(ptr %image, i32 1, i32 0, i32 [[X]],
define void @image() "rl.stage"="ray-generation" {
  %x = call i32 @rl.builtin(i32 0, i32 0)
  %image = call ptr @rl.descriptor(i32 0, i32 0, i32 0, i32 0)
  call void @rl_image_write(ptr %image, i32 1, i32 0, i32 %x, i32 0, i32 0, i32 %x, i32 0, i32 0, i32 0)
  ret void
}

declare i32 @rl.builtin(i32, i32)
declare ptr @rl.descriptor(i32, i32, i32, i32)
declare ptr @rl.buffer.address(ptr, i32, i32, i1)
declare i1 @rl.check.index(i64, i32, i1)
declare void @rl_image_write(ptr, i32, i32, i32, i32, i32, i32, i32, i32, i32)

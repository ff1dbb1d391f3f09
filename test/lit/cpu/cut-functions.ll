; RUN: raylathe-opt %s -passes='cut-functions<2>' | FileCheck %s
; RUN: raylathe-opt %s -passes='cut-functions<2>' -enable-debugify -disable-output
; RUN: not raylathe-opt %s -passes='cut-functions<0>' 2>&1 | FileCheck %s --check-prefix=ZERO
; ZERO: the parameter must be a number of instructions

declare i32 @get()
declare void @put(...)

; Dead instructions do not count.
; CHECK-LABEL: define i32 @small(
; CHECK-NEXT: ret i32 %x
define i32 @small(i32 %x) {
  %d1 = add i32 %x, 1
  %d2 = add i32 %x, 2
  %d3 = add i32 %x, 3
  %d4 = add i32 %x, 4
  %d5 = add i32 %x, 5
  %d6 = add i32 %x, 6
  %d7 = add i32 %x, 7
  %d8 = add i32 %x, 8
  %d9 = add i32 %x, 9
  %d10 = add i32 %x, 10
  %d11 = add i32 %x, 11
  %d12 = add i32 %x, 12
  %d13 = add i32 %x, 13
  %d14 = add i32 %x, 14
  %d15 = add i32 %x, 15
  %d16 = add i32 %x, 16
  ret i32 %x
}

; CHECK-LABEL: define i32 @looping(
; CHECK: %shared = alloca [212 x i8], align 128
; CHECK: switch i32 %next, label %finished
; CHECK: finished:
; CHECK-NEXT: getelementptr i8, ptr %shared, i64 [[RESULT:[0-9]+]]
; CHECK: call i32 @looping.part(i32 %count, ptr %shared, i32 %next)

; A value from outside the loop keeps its place to the loop's end.
; CHECK: %outer = call i32 @get()
; CHECK-NEXT: getelementptr i8, ptr %1, i64 196

; A phi's input is loaded on its own edge.
; CHECK: %round = phi i32 [ 0, %in ], [ [[NEXT:%.*]], %in1 ]
; CHECK-NEXT: getelementptr i8, ptr %1, i64 200
; CHECK: in1:
; CHECK-NEXT: getelementptr i8, ptr %1, i64 208
; CHECK-NEXT: [[NEXT]] = load i32

; Variables keep their alignment.
; CHECK: [[ALIGNED:%.*]] = getelementptr i8, ptr %1, i64 128
; CHECK-NEXT: @put(ptr %1, ptr [[ALIGNED]])

; Values that never meet share a place.
; CHECK: %brief = call i32 @get()
; CHECK-NEXT: getelementptr i8, ptr %1, i64 204
; CHECK: %later = call i32 @get()
; CHECK-NEXT: getelementptr i8, ptr %1, i64 204

; CHECK: %next = add
; CHECK-NEXT: getelementptr i8, ptr %1, i64 208
; CHECK: icmp ult i32 %next, %0
; CHECK: end:
; CHECK-NEXT: getelementptr i8, ptr %1, i64 [[RESULT]]
; CHECK: ret i32 0
define i32 @looping(i32 %count) {
start:
  %byte = alloca i8
  %aligned = alloca [4 x i32], align 128
  %outer = call i32 @get()
  br label %head
head:
  %round = phi i32 [ 0, %start ], [ %next, %latch ]
  call void (...) @put(i32 %outer)
  call void (...) @put(ptr %byte, ptr %aligned)
  br label %first
first:
  %brief = call i32 @get()
  br label %second
second:
  call void (...) @put(i32 %brief)
  br label %third
third:
  %later = call i32 @get()
  br label %latch
latch:
  %next = add i32 %round, %later
  %again = icmp ult i32 %next, %count
  br i1 %again, label %head, label %end
end:
  ret i32 %next
}

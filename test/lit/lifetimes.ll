; RUN: raylathe-opt %s -passes=print-lifetimes | FileCheck %s

; CHECK-LABEL: lifetime of x in unused {
; CHECK-NEXT: starts in entry: %x = alloca
; CHECK-NEXT: ends in entry: %x = alloca
; CHECK-NEXT: }
define void @unused() {
entry:
  %x = alloca i32
  ret void
dead:
  store i32 0, ptr %x
  ret void
}

; Taking an address is a use, and so are those of the result.
; CHECK-LABEL: lifetime of x in derived_pointers {
; CHECK-NEXT: starts in entry: %second = getelementptr
; CHECK-NEXT: ends in entry: %read = load
; CHECK-NEXT: }
define void @derived_pointers(i1 %c, ptr %other) {
entry:
  %x = alloca [2 x i32]
  %second = getelementptr i32, ptr %x, i64 1
  %either = select i1 %c, ptr %second, ptr %other
  store i32 1, ptr %second
  %read = load i32, ptr %either
  ret void
}

; CHECK-LABEL: lifetime of x in starts_at_a_branch {
; CHECK-NEXT: starts in entry: br i1 %c
; CHECK-NEXT: ends in left: store i32 1
; CHECK-NEXT: ends in right: store i32 2
; CHECK-NEXT: }
define void @starts_at_a_branch(i1 %c) {
entry:
  %x = alloca i32
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %x
  ret void
right:
  store i32 2, ptr %x
  ret void
}

; CHECK-LABEL: lifetime of x in phi {
; CHECK-NEXT: starts in entry: br i1 %c
; CHECK-NEXT: ends in join: store i32 1
; CHECK-NEXT: }
define void @phi(i1 %c, ptr %other) {
entry:
  %x = alloca i32
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %either = phi ptr [ %x, %left ], [ %other, %entry ]
  store i32 1, ptr %either
  ret void
}

; CHECK-LABEL: lifetime of early in leaves_a_loop {
; CHECK-NEXT: starts in loop: store i32 1
; CHECK-NEXT: ends in loop: %a = load
; CHECK-NEXT: }
; CHECK-LABEL: lifetime of late in leaves_a_loop {
; CHECK-NEXT: starts in preheader: br label %loop
; CHECK-NEXT: ends in exit: %b = load
; CHECK-NEXT: }
define void @leaves_a_loop(i1 %c) {
entry:
  %early = alloca i32
  %late = alloca i32
  br label %preheader
preheader:
  br label %loop
loop:
  store i32 1, ptr %early
  %a = load i32, ptr %early
  store i32 2, ptr %late
  br i1 %c, label %loop, label %exit
exit:
  %b = load i32, ptr %late
  ret void
}

; CHECK-LABEL: lifetime of x in no_preheader {
; CHECK-NEXT: starts in entry: br i1 %c, label %left, label %right
define void @no_preheader(i1 %c) {
entry:
  %x = alloca i32
  br i1 %c, label %left, label %right
left:
  br label %loop
right:
  br label %loop
loop:
  store i32 2, ptr %x
  br i1 %c, label %loop, label %exit
exit:
  %b = load i32, ptr %x
  ret void
}

; CHECK-LABEL: lifetime of x in leaves_an_inner_loop {
; CHECK-NEXT: starts in outer: br label %inner
; CHECK-NEXT: ends in latch: %b = load
; CHECK-NEXT: }
define void @leaves_an_inner_loop(i1 %c) {
entry:
  %x = alloca i32
  br label %outer
outer:
  br label %inner
inner:
  store i32 2, ptr %x
  br i1 %c, label %inner, label %latch
latch:
  %b = load i32, ptr %x
  br i1 %c, label %outer, label %exit
exit:
  ret void
}

; A store to a part leaves the rest to the next iteration, unless that makes the variable anew.
; CHECK-LABEL: lifetime of carried in round_a_loop {
; CHECK-NEXT: starts in entry: br label %loop
; CHECK-NEXT: ends from loop to exit
; CHECK-NEXT: }
; CHECK-LABEL: lifetime of marked in round_a_loop {
; CHECK-NEXT: starts in loop: call void @llvm.lifetime.start
; CHECK-NEXT: ends in loop: store i32 2
; CHECK-NEXT: }
; CHECK-LABEL: lifetime of cleared in round_a_loop {
; CHECK-NEXT: starts in loop: call void @llvm.memset
; CHECK-NEXT: ends in loop: store i32 3
; CHECK-NEXT: }
; CHECK-LABEL: lifetime of inside in round_a_loop {
; CHECK-NEXT: starts in loop: store i32 4
; CHECK-NEXT: ends in loop: store i32 4
; CHECK-NEXT: }
define void @round_a_loop(i1 %c) {
entry:
  %carried = alloca i64
  %marked = alloca i64
  %cleared = alloca i64
  br label %loop
loop:
  store i32 1, ptr %carried
  %read = load i64, ptr %carried
  call void @llvm.lifetime.start(ptr %marked)
  store i32 2, ptr %marked
  call void @llvm.lifetime.end(ptr %marked)
  call void @llvm.memset.p0.i64(ptr %cleared, i8 0, i64 8, i1 false)
  store i32 3, ptr %cleared
  %inside = alloca i64
  store i32 4, ptr %inside
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: lifetime of x in irreducible {
; CHECK-NEXT: starts in entry: br i1 %c
; CHECK-NEXT: ends from second to exit
; CHECK-NEXT: }
define void @irreducible(i1 %c) {
entry:
  %x = alloca i32
  br i1 %c, label %first, label %second
first:
  %old = load i32, ptr %x
  store i32 1, ptr %x
  br label %second
second:
  br i1 %c, label %first, label %exit
exit:
  ret void
}

; CHECK-LABEL: lifetime of x in escapes_in_one_arm {
; CHECK-NEXT: starts in arm: call void @keep
; CHECK-NEXT: ends in exit: ret void
; CHECK-NEXT: }
define void @escapes_in_one_arm(i1 %c) {
entry:
  %x = alloca i32
  br i1 %c, label %arm, label %exit
arm:
  call void @keep(ptr %x)
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: lifetime of stored in kinds_of_use {
; CHECK: ends in entry: ret void
; CHECK-LABEL: lifetime of converted in kinds_of_use {
; CHECK: ends in entry: ret void
; CHECK-LABEL: lifetime of borrowed in kinds_of_use {
; CHECK: ends in entry: store i32 1, ptr %returned
; CHECK-LABEL: lifetime of called in kinds_of_use {
; CHECK: ends in entry: call void %called()
define void @kinds_of_use(ptr %memory) {
entry:
  %stored = alloca i32
  %converted = alloca i32
  %borrowed = alloca i32
  %called = alloca i32
  store ptr %stored, ptr %memory
  %number = ptrtoint ptr %converted to i64
  %returned = call ptr @borrow(ptr %borrowed)
  store i32 1, ptr %returned
  call void %called()
  ret void
}

; CHECK-LABEL: lifetime of x in held_in_an_array {
; CHECK-NEXT: starts in entry: store ptr null, ptr %array
; CHECK-NEXT: ends in entry: %value = load
; CHECK-NEXT: }
define void @held_in_an_array(i64 %i) {
entry:
  %x = alloca i32
  %array = alloca [2 x ptr]
  store ptr null, ptr %array
  %element = getelementptr ptr, ptr %array, i64 %i
  store ptr %x, ptr %element
  %chosen = load ptr, ptr %array
  %value = load i32, ptr %chosen
  ret void
}

; CHECK-LABEL: lifetime of copied in leaves_its_holder {
; CHECK: ends in entry: ret void
; CHECK-LABEL: lifetime of punned in leaves_its_holder {
; CHECK: ends in entry: ret void
; CHECK-LABEL: lifetime of cyclic in leaves_its_holder {
; CHECK: ends in entry: ret void
define void @leaves_its_holder(ptr %memory) {
entry:
  %copied = alloca i32
  %punned = alloca i32
  %cyclic = alloca ptr
  %first = alloca ptr
  %second = alloca ptr
  store ptr %copied, ptr %first
  call void @llvm.memcpy.p0.p0.i64(ptr %memory, ptr %first, i64 8, i1 false)
  store ptr %punned, ptr %second
  %number = load i64, ptr %second
  store ptr %cyclic, ptr %cyclic
  ret void
}

declare void @keep(ptr)
declare ptr @borrow(ptr captures(none))

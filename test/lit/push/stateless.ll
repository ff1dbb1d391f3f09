; RUN: cat %s %S/reads.inc | raylathe-opt -passes='inline-all,igc-push-analysis<report;mode=simple;address=8;address=16;static-address=24;address=32>' \
; RUN:   | FileCheck %s

; CHECK-LABEL: shader conditional
; CHECK-NOT: range
define void @conditional() #0 {
  %base = call i64 @rl.root.global.i64(i32 2)
  %wanted = call i1 @condition()
  br i1 %wanted, label %then, label %end
then:
  call void @read(i64 %base)
  br label %end
end:
  ret void
}

; CHECK-LABEL: shader conditional_but_static
; CHECK: range of 32 bytes at 0 of address in word 6{{$}}
; CHECK-NEXT: byte 0 ->
define void @conditional_but_static() #0 {
  %base = call i64 @rl.root.global.i64(i32 6)
  %wanted = call i1 @condition()
  br i1 %wanted, label %then, label %end
then:
  call void @read(i64 %base)
  br label %end
end:
  ret void
}

; CHECK-LABEL: shader after_a_condition
; CHECK: range of 32 bytes at 0 of address in word 2{{$}}
; CHECK-NEXT: byte 0 ->
define void @after_a_condition() "rl.stage"="ray-generation" {
  %base = call i64 @rl.root.global.i64(i32 2)
  %wanted = call i1 @condition()
  br i1 %wanted, label %then, label %end
then:
  call void (...) @use()
  br label %end
end:
  call void @read(i64 %base)
  ret void
}

; CHECK-LABEL: shader after_a_return
; CHECK-NOT: range
define void @after_a_return() #0 {
  %base = call i64 @rl.root.global.i64(i32 2)
  %wanted = call i1 @condition()
  br i1 %wanted, label %end, label %early
early:
  ret void
end:
  call void @read(i64 %base)
  ret void
}

; It may never run.
; CHECK-LABEL: shader miss
; CHECK-NOT: range
define void @miss() "rl.stage"="miss" {
  %base = call i64 @rl.root.global.i64(i32 6)
  call void @read(i64 %base)
  ret void
}

; CHECK-LABEL: shader not_listed
; CHECK-NOT: range
define void @not_listed() #0 {
  %base = call i64 @rl.root.global.i64(i32 10)
  call void @read(i64 %base)
  ret void
}

; CHECK-LABEL: shader with_offset
; CHECK: range of 32 bytes at 0 of address in word 2 plus word 8{{$}}
; CHECK-NEXT: byte 16 ->
define void @with_offset() #0 {
  %base = call i64 @rl.root.global.i64(i32 2)
  %offset = call i32 @rl.root.global.i32(i32 8)
  %wide = zext i32 %offset to i64
  %sum = add i64 %base, %wide
  %up = add i64 %sum, 32
  %down = add i64 %up, -16
  call void @read(i64 %down)
  ret void
}

; CHECK-LABEL: shader with_elements
; CHECK: range of 32 bytes at 32 of address in word 2 plus signed word 8{{$}}
; CHECK-NEXT: byte 36 ->
define void @with_elements() #0 {
  %base = call i64 @rl.root.global.i64(i32 2)
  %offset = call i32 @rl.root.global.i32(i32 8)
  %pointer = inttoptr i64 %base to ptr
  %moved = getelementptr i8, ptr %pointer, i32 %offset
  %element = getelementptr float, ptr %moved, i32 9
  %address = ptrtoint ptr %element to i64
  call void @read(i64 %address)
  ret void
}

; CHECK-LABEL: shader offset_not_listed
; CHECK-NOT: range
define void @offset_not_listed() #0 {
  %base = call i64 @rl.root.global.i64(i32 2)
  %offset = call i32 @rl.root.global.i32(i32 9)
  %wide = zext i32 %offset to i64
  %sum = add i64 %base, %wide
  call void @read(i64 %sum)
  ret void
}

; CHECK-LABEL: shader offset_may_wrap
; CHECK-NOT: range
define void @offset_may_wrap() #0 {
  %base = call i64 @rl.root.global.i64(i32 2)
  %offset = call i32 @rl.root.global.i32(i32 8)
  %more = add i32 %offset, 4
  %wide = zext i32 %more to i64
  %sum = add i64 %base, %wide
  call void @read(i64 %sum)
  ret void
}

; CHECK-LABEL: shader negative
; CHECK-NOT: range
define void @negative() #0 {
  %base = call i64 @rl.root.global.i64(i32 2)
  %up = add i64 %base, 16
  %down = add i64 %up, -32
  call void @read(i64 %down)
  ret void
}

; CHECK-LABEL: shader past_32_bits
; CHECK-NOT: range
define void @past_32_bits() #0 {
  %base = call i64 @rl.root.global.i64(i32 2)
  %far = add i64 %base, 4294967296
  call void @read(i64 %far)
  ret void
}

; CHECK-LABEL: shader misaligned
; CHECK-NOT: range
define void @misaligned() #0 {
  %base = call i64 @rl.root.global.i64(i32 2)
  %odd = add i64 %base, 6
  call void @read(i64 %odd)
  ret void
}

; CHECK-LABEL: shader two_bases
; CHECK-NOT: range
define void @two_bases() #0 {
  %base = call i64 @rl.root.global.i64(i32 2)
  %other = call i64 @rl.root.global.i64(i32 4)
  %sum = add i64 %base, %other
  call void @read(i64 %sum)
  ret void
}

; CHECK-LABEL: shader halves
; CHECK: range of 32 bytes at 32 of address in word 2{{$}}
; CHECK-NEXT: byte 40 ->
define void @halves() #0 {
  %low = call i32 @rl.root.global.i32(i32 2)
  %high = call i32 @rl.root.global.i32(i32 3)
  %sum = add i32 %low, 40
  %wrapped = icmp ugt i32 %low, -41
  %carry = zext i1 %wrapped to i32
  %upper = add i32 %high, %carry
  call void @read_halves(i32 %sum, i32 %upper)
  ret void
}

; CHECK-LABEL: shader halves_with_offset
; CHECK: range of 32 bytes at 0 of address in word 2 plus word 8{{$}}
; CHECK-NEXT: byte 0 ->
define void @halves_with_offset() #0 {
  %low = call i32 @rl.root.global.i32(i32 2)
  %high = call i32 @rl.root.global.i32(i32 3)
  %offset = call i32 @rl.root.global.i32(i32 8)
  %both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %offset, i32 %low)
  %sum = extractvalue { i32, i1 } %both, 0
  %wrapped = extractvalue { i32, i1 } %both, 1
  %carry = zext i1 %wrapped to i32
  %upper = add i32 %carry, %high
  call void @read_halves(i32 %sum, i32 %upper)
  ret void
}

; CHECK-LABEL: shader halves_without_carry
; CHECK-NOT: range
define void @halves_without_carry() #0 {
  %low = call i32 @rl.root.global.i32(i32 2)
  %high = call i32 @rl.root.global.i32(i32 3)
  %sum = add i32 %low, 40
  call void @read_halves(i32 %sum, i32 %high)
  ret void
}

; CHECK-LABEL: shader halves_apart
; CHECK-NOT: range
define void @halves_apart() #0 {
  %low = call i32 @rl.root.global.i32(i32 2)
  %high = call i32 @rl.root.global.i32(i32 4)
  call void @read_halves(i32 %low, i32 %high)
  ret void
}

define void @read(i64 %address) {
  %pointer = inttoptr i64 %address to ptr
  %value = load float, ptr %pointer, !invariant.load !{}
  call void (...) @use(float %value)
  ret void
}

define void @read_halves(i32 %low, i32 %high) {
  %half = insertelement <2 x i32> poison, i32 %low, i32 0
  %pair = insertelement <2 x i32> %half, i32 %high, i32 1
  %address = bitcast <2 x i32> %pair to i64
  call void @read(i64 %address)
  ret void
}

declare i1 @condition()

attributes #0 = { "rl.stage"="compute" }

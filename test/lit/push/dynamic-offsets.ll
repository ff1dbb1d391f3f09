; RUN: cat %s %S/reads.inc | raylathe-opt -passes='inline-all,igc-push-analysis<report;mode=simple;bound=0:0:16:2;bindless=0:32:16:2;dynamic=8:1>' \
; RUN:   | FileCheck %s
; RUN: cat %s %S/reads.inc | raylathe-opt -passes='inline-all,igc-push-analysis<report;mode=simple;bound=0:0:16:2;bindless=0:32:16:2;dynamic=8:1;no-dynamic>' \
; RUN:   | FileCheck %s --check-prefix=OFF
; RUN: cat %s %S/reads.inc | raylathe-opt -passes='inline-all,igc-push-analysis<report;mode=simple;bound=0:0:16:2;bindless=0:32:16:2;dynamic=6:2>' \
; RUN:   | FileCheck %s --check-prefix=OFF

; OFF-NOT: plus word

; CHECK-LABEL: compute shader or_into_mask
; CHECK: range of 32 bytes at 0 of slot 1 plus word 8
; CHECK-NEXT: byte 8 ->
define void @or_into_mask() #0 {
  %dynamic = call i32 @rl.root.global.i32(i32 8)
  %masked = and i32 %dynamic, -16
  %offset = or i32 %masked, 8
  call void @word(i64 1, i32 %offset)
  ret void
}

; CHECK-LABEL: compute shader masked_sum
; CHECK: range of 32 bytes at 32 of slot 1 plus word 8
; CHECK-NEXT: byte 32 ->
define void @masked_sum() #0 {
  %dynamic = call i32 @rl.root.global.i32(i32 8)
  %sum = add i32 %dynamic, 32
  %offset = and i32 %sum, -16
  call void @word(i64 1, i32 %offset)
  ret void
}

; CHECK-LABEL: compute shader mask_cuts_constant
; CHECK: range of 32 bytes at 32 of slot 1 plus word 8
; CHECK-NEXT: byte 32 ->
define void @mask_cuts_constant() #0 {
  %dynamic = call i32 @rl.root.global.i32(i32 8)
  %sum = add i32 %dynamic, 60
  %offset = and i32 %sum, -32
  call void @word(i64 1, i32 %offset)
  ret void
}

; CHECK-LABEL: compute shader in_rows
; CHECK: range of 32 bytes at 32 of slot 1 plus word 8
; CHECK-NEXT: byte 48 ->
define void @in_rows() #0 {
  %dynamic = call i32 @rl.root.global.i32(i32 8)
  %wide = zext i32 %dynamic to i64
  %rows = lshr i64 %wide, 4
  %next = add i64 %rows, 3
  %words = shl i64 %next, 2
  %bytes = mul i64 %words, 4
  %offset = trunc i64 %bytes to i32
  call void @word(i64 1, i32 %offset)
  ret void
}

; CHECK-LABEL: compute shader doubled
; CHECK-NOT: range
define void @doubled() #0 {
  %dynamic = call i32 @rl.root.global.i32(i32 8)
  %offset = mul i32 %dynamic, 2
  call void @word(i64 1, i32 %offset)
  ret void
}

; CHECK-LABEL: compute shader twice
; CHECK-NOT: range
define void @twice() #0 {
  %dynamic = call i32 @rl.root.global.i32(i32 8)
  %offset = add i32 %dynamic, %dynamic
  call void @word(i64 1, i32 %offset)
  ret void
}

; CHECK-LABEL: compute shader before_the_start
; CHECK-NOT: range
define void @before_the_start() #0 {
  %dynamic = call i32 @rl.root.global.i32(i32 8)
  %offset = add i32 %dynamic, -4
  call void @word(i64 1, i32 %offset)
  ret void
}

; CHECK-LABEL: compute shader mask_too_wide
; CHECK-NOT: range
define void @mask_too_wide() #0 {
  %dynamic = call i32 @rl.root.global.i32(i32 8)
  %offset = and i32 %dynamic, -64
  call void @word(i64 1, i32 %offset)
  ret void
}

; CHECK-LABEL: compute shader or_into_its_bits
; CHECK-NOT: range
define void @or_into_its_bits() #0 {
  %dynamic = call i32 @rl.root.global.i32(i32 8)
  %masked = and i32 %dynamic, -16
  %offset = or i32 %masked, 32
  call void @word(i64 1, i32 %offset)
  ret void
}

; CHECK-LABEL: compute shader narrowed
; CHECK-NOT: range
define void @narrowed() #0 {
  %dynamic = call i32 @rl.root.global.i32(i32 8)
  %short = trunc i32 %dynamic to i16
  %offset = zext i16 %short to i32
  call void @word(i64 1, i32 %offset)
  ret void
}

; CHECK-LABEL: compute shader bindless
; CHECK: range of 32 bytes at 0 of descriptor 48 of the table in word 0 plus word 8
; CHECK: range of 32 bytes at 0 of descriptor 48 of the table in word 0{{$}}
; CHECK-NOT: range
define void @bindless() #0 {
  %dynamic = call i32 @rl.root.global.i32(i32 8)
  call void @word(i64 3, i32 %dynamic)
  call void @word(i64 3, i32 0)
  call void @word(i64 4, i32 0)
  ret void
}

attributes #0 = { "rl.stage"="compute" }

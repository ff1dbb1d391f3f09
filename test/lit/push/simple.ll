; RUN: cat %s %S/reads.inc | raylathe-opt -passes='inline-all,igc-push-analysis<report;mode=simple;bound=0:0:16:32>' \
; RUN:   | FileCheck %s
; RUN: cat %s %S/reads.inc | raylathe-opt -passes='inline-all,igc-push-analysis<report;mode=simple;register-bytes=64;max-ranges=9;bound=0:0:16:32>' \
; RUN:   | FileCheck %s
; RUN: cat %s %S/reads.inc | raylathe-opt -passes='inline-all,igc-push-analysis<report;mode=simple;ranges-in-order;bound=0:0:16:32>' \
; RUN:   | FileCheck %s --check-prefix=ORDER
; RUN: cat %s %S/reads.inc | raylathe-opt -passes='inline-all,igc-push-analysis<report;mode=simple;max-ranges=1;inline-slot=0;highest-slot=3;bound=0:0:16:32>' \
; RUN:   | FileCheck %s --check-prefix=SLOTS

; CHECK-LABEL: compute shader one_range
; CHECK-NEXT: push mode: simple
; CHECK-NEXT: runtime value 0 -> uniform parameter 0
; CHECK-NEXT: range of 128 bytes at 0 of slot 0
; CHECK-NEXT: byte 4 -> uniform parameter 1
; CHECK-NEXT: byte 100 -> uniform parameter 2
; CHECK-NEXT: compute shader
define void @one_range() #0 {
  call void @word(i64 0, i32 4)
  call void @word(i64 0, i32 100)
  call void @word(i64 0, i32 4)
  ret void
}

; A buffer gets no second range, and 992 bytes is the most that one holds.
; CHECK-SAME: too_far
; CHECK: range of 992 bytes at 0 of slot 0
; CHECK-NEXT: byte 0 ->
; CHECK-NEXT: byte 988 ->
; CHECK-NEXT: compute shader
define void @too_far() #0 {
  call void @word(i64 0, i32 0)
  call void @word(i64 0, i32 2000)
  call void @word(i64 0, i32 992)
  call void @word(i64 0, i32 988)
  ret void
}

; Ranges of 320, 512 and 640 bytes. Parameters still follow the program's order.
; CHECK-SAME: largest_first
; CHECK: range of 640 bytes at 32 of slot 2
; CHECK-NEXT: byte 32 -> uniform parameter 3
; CHECK-NEXT: byte 668 -> uniform parameter 4
; CHECK-NEXT: range of 320 bytes at 0 of slot 0
; CHECK-NEXT: byte 0 -> uniform parameter 1
; CHECK-NEXT: byte 316 -> uniform parameter 2
; CHECK-NEXT: compute shader
; ORDER-LABEL: compute shader largest_first
; ORDER: range of 320 bytes
; ORDER: range of 512 bytes
; ORDER-NOT: range
; ORDER: compute shader
define void @largest_first() #0 {
  call void @word(i64 0, i32 0)
  call void @word(i64 0, i32 316)
  call void @word(i64 1, i32 0)
  call void @word(i64 1, i32 508)
  call void @word(i64 2, i32 32)
  call void @word(i64 2, i32 668)
  ret void
}

; The earlier wins a tie.
; CHECK-SAME: five_buffers
; CHECK: range of 32 bytes at 0 of slot 4
; CHECK: range of 32 bytes at 0 of slot 0
; CHECK: range of 32 bytes at 0 of slot 3
; CHECK: range of 32 bytes at 0 of slot 2
; CHECK-NOT: range
; CHECK: compute shader
; SLOTS-LABEL: compute shader five_buffers
; SLOTS-NOT: range
; SLOTS: range of 32 bytes at 0 of slot 3
; SLOTS-NOT: range
; SLOTS: compute shader
define void @five_buffers() #0 {
  call void @word(i64 4, i32 0)
  call void @word(i64 0, i32 0)
  call void @word(i64 3, i32 0)
  call void @word(i64 2, i32 0)
  call void @word(i64 1, i32 0)
  ret void
}

; CHECK-SAME: pulled
; CHECK-NOT: range
; CHECK: ModuleID
define void @pulled() #0 {
  %row = call ptr @row(i64 0, i32 0)
  %short = load i16, ptr %row, !invariant.load !{}
  %long = load double, ptr %row, !invariant.load !{}
  %writable = load i32, ptr %row
  %volatile = load volatile i32, ptr %row, !invariant.load !{}
  %past = getelementptr i8, ptr %row, i64 16
  %unchecked = load i32, ptr %past, !invariant.load !{}
  call void (...) @use(i16 %short, double %long, i32 %writable, i32 %volatile, i32 %unchecked)
  call void @word(i64 0, i32 6)
  call void @word(i64 0, i32 %writable)
  call void @word(i64 32, i32 0)
  ret void
}

; CHECK-LABEL: define void @one_range(
; CHECK-SAME: ptr inreg "rl.from-root"="0" %root0, i32 inreg "rl.from-block"="0" %block0,
; CHECK-SAME: i32 inreg "rl.from-block"="1" %block1)
; CHECK-NEXT: @use(i32 %block0)
; CHECK-NEXT: @use(i32 %block1)
; CHECK-NEXT: @use(i32 %block0)
; CHECK-NEXT: ret void

attributes #0 = { "rl.stage"="compute" }

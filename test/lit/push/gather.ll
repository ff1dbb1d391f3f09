; RUN: cat %s %S/reads.inc | raylathe-opt -passes='inline-all,igc-push-analysis<report;bound=0:0:16:32;bindless=0:512:16:4>' \
; RUN:   | FileCheck %s
; RUN: cat %s %S/reads.inc | raylathe-opt -passes='inline-all,igc-push-analysis<report;bound=0:0:16:32;threshold=1>' \
; RUN:   | FileCheck %s --check-prefix=BUDGET

; CHECK-LABEL: compute shader only_y
; CHECK-NEXT: push mode: gather
; CHECK-NEXT: runtime value 0
; CHECK-NEXT: slot 15, word 9 -> uniform parameter 1
; CHECK-NEXT: compute shader
define void @only_y() #0 {
  %row = call ptr @row(i64 15, i32 32)
  %all = load <4 x float>, ptr %row, !invariant.load !{}
  %unused = load float, ptr %row, !invariant.load !{}
  %y = extractelement <4 x float> %all, i32 1
  call void (...) @use(float %y)
  ret void
}

; Slot 16, a bindless buffer, a word past the first 1024, and a short.
; CHECK-SAME: pulled
; CHECK-NOT: slot
; CHECK: slot 0, word 1023
; CHECK-NEXT: compute shader
define void @pulled() #0 {
  call void @word(i64 16, i32 0)
  call void @word(i64 33, i32 0)
  call void @word(i64 0, i32 4096)
  call void @word(i64 0, i32 4092)
  %row = call ptr @row(i64 0, i32 0)
  %short = load i16, ptr %row, !invariant.load !{}
  call void (...) @use(i16 %short)
  ret void
}

; Of 8 words, the table's address takes one. The second vector does not fit, and single words still do.
; BUDGET-LABEL: compute shader budget
; BUDGET: slot 0, word 3 ->
; BUDGET-NEXT: slot 1, word 0 ->
; BUDGET-NEXT: slot 1, word 1 ->
; BUDGET-NEXT: slot 1, word 2 ->
; BUDGET-NEXT: compute shader
define void @budget() #0 {
  %descriptor = call ptr @descriptor(i64 0)
  %first = call ptr @rl.buffer.address(ptr %descriptor, i32 0, i32 32, i1 false)
  %second = getelementptr i8, ptr %first, i64 16
  %fits = load <4 x i32>, ptr %first, !invariant.load !{}
  %too.many = load <4 x i32>, ptr %second, !invariant.load !{}
  call void (...) @use(<4 x i32> %fits, <4 x i32> %too.many)
  call void @word(i64 1, i32 0)
  call void @word(i64 1, i32 4)
  call void @word(i64 1, i32 8)
  call void @word(i64 1, i32 12)
  ret void
}

; CHECK-LABEL: define void @only_y({{.*}}, float inreg "rl.from-block"="0" %block0)
; CHECK: @use(float %block0)

; Readers share a word whatever their types. The longer access still reads zero if the buffer ends within it.
; CHECK-LABEL: define void @shared(ptr {{[^,]*}}, i32 {{[^,]*}} %block0)
; CHECK-NEXT: @use(i32 %block0)
; CHECK: [[FLOAT:%.*]] = bitcast i32 %block0 to float
; CHECK: call i32 @llvm.usub.sat.i32(i32 {{.*}}, i32 15)
; CHECK: [[CHECKED:%.*]] = select i1 %inside, float [[FLOAT]], float 0.0
; CHECK: @use(float [[CHECKED]])
define void @shared() #0 {
  call void @word(i64 0, i32 0)
  %row = call ptr @row(i64 0, i32 0)
  %x = load float, ptr %row, !invariant.load !{}
  call void (...) @use(float %x)
  ret void
}

attributes #0 = { "rl.stage"="compute" }

; RUN: cat %s %S/declarations.inc | raylathe-opt -passes=sink-initialisers | FileCheck %s

; CHECK-LABEL: @past_a_stop_but_into_no_loop(
; CHECK: @rl.barrier
; CHECK-NEXT: @llvm.memset
; CHECK-NEXT: br label %loop
define void @past_a_stop_but_into_no_loop(i64 %i) {
  %array = alloca [8 x i8]
  call void @llvm.memset.p0.i64(ptr %array, i8 0, i64 8, i1 false)
  br label %wait
wait:
  call void @rl.barrier()
  br label %loop
loop:
  %element = getelementptr i8, ptr %array, i64 %i
  %count = load i8, ptr %element
  %more = add i8 %count, 1
  store i8 %more, ptr %element
  %again = icmp ult i8 %more, 9
  br i1 %again, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @not_if_others_can_read_it(
; CHECK: @llvm.memset
; CHECK-NEXT: @rl.barrier
define void @not_if_others_can_read_it(ptr %elsewhere) {
  %array = alloca [8 x i8]
  call void @llvm.memset.p0.i64(ptr %array, i8 0, i64 8, i1 false)
  call void @rl.barrier()
  store ptr %array, ptr %elsewhere
  ret void
}

; CHECK-LABEL: @not_if_it_clears_earlier_values(
; CHECK: @llvm.memset
; CHECK-NEXT: @rl.barrier
define void @not_if_it_clears_earlier_values() {
  %array = alloca [8 x i8]
  store i8 1, ptr %array
  call void @llvm.memset.p0.i64(ptr %array, i8 0, i64 8, i1 false)
  call void @rl.barrier()
  %first = load i8, ptr %array
  ret void
}

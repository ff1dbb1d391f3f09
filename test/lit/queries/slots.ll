; RUN: cat %s %S/declarations.inc | raylathe-opt -passes=always-inline,inline-raytracing > %t
; RUN: FileCheck %s --implicit-check-not=@rl.query --implicit-check-not='call void @llvm.lifetime' < %t
; RUN: cat %s %S/declarations.inc | raylathe-opt -passes=always-inline,inline-raytracing | diff %t -

; CHECK-LABEL: @no_queries() {
; CHECK-NEXT: ret void
define void @no_queries() {
  ret void
}

; CHECK-LABEL: @one_after_the_other()
; CHECK-SAME: [[ONE:#[0-9]+]]
; CHECK-NEXT: %slots = alloca [[[#SLOT:]] x i8], align 64
; CHECK: call void @llvm.lifetime.start.p0(ptr %slots)
; CHECK: call void @rl.traverse(ptr %slots)
; CHECK: call void @llvm.lifetime.end.p0(ptr %slots)
; CHECK-NEXT: call void @llvm.lifetime.start.p0(ptr %slots)
; CHECK: call void @rl.traverse(ptr %slots)
; CHECK: call void @llvm.lifetime.end.p0(ptr %slots)
define i32 @one_after_the_other() {
  %a = call i32 @rl.query.allocate(i32 0)
  %b = call i32 @rl.query.allocate(i32 0)
  call void @start(i32 %a, i32 0, float 1.0)
  call i1 @rl.query.proceed(i32 %a)
  call void @start(i32 %b, i32 0, float 1.0)
  call i1 @rl.query.proceed(i32 %b)
  ; The status is not in the slot.
  %status = call i32 @rl.query.committed_status(i32 %a)
  ret i32 %status
}

; The third query takes the lowest free slot.
; CHECK-LABEL: @interleaved()
; CHECK-SAME: [[TWO:#[0-9]+]]
; CHECK-NEXT: %slots = alloca [[[#mul(SLOT, 2)]] x i8], align 64
; CHECK: call void @rl.traverse(ptr %slots)
; CHECK: call void @rl.traverse(ptr %slots)
; CHECK: [[SECOND:%.*]] = getelementptr i8, ptr %slots, i64 [[#SLOT]]
; CHECK: call void @rl.traverse(ptr [[SECOND]])
define void @interleaved() {
  %a = call i32 @rl.query.allocate(i32 0)
  %b = call i32 @rl.query.allocate(i32 0)
  %c = call i32 @rl.query.allocate(i32 0)
  call void @start(i32 %a, i32 0, float 1.0)
  call void @start(i32 %b, i32 0, float 1.0)
  call i1 @rl.query.proceed(i32 %a)
  call void @start(i32 %c, i32 0, float 1.0)
  call i1 @rl.query.proceed(i32 %c)
  call i1 @rl.query.proceed(i32 %b)
  ret void
}

; CHECK-LABEL: @read_after_a_loop(
; CHECK-SAME: [[TWO]]
define void @read_after_a_loop(i1 %c) {
  %a = call i32 @rl.query.allocate(i32 0)
  %b = call i32 @rl.query.allocate(i32 0)
  br label %loop
loop:
  call void @start(i32 %a, i32 0, float 1.0)
  call void @start(i32 %b, i32 0, float 1.0)
  br i1 %c, label %loop, label %exit
exit:
  call i1 @rl.query.proceed(i32 %b)
  ret void
}

; CHECK-LABEL: @finished_in_each_iteration(
; CHECK-SAME: [[ONE]]
; CHECK: loop:
; CHECK-NEXT: call void @llvm.lifetime.start
; CHECK: call void @llvm.lifetime.end
; CHECK: call void @llvm.lifetime.start
; CHECK: call void @llvm.lifetime.end
; CHECK-NEXT: br i1 %c
define void @finished_in_each_iteration(i1 %c) {
  %a = call i32 @rl.query.allocate(i32 0)
  br label %loop
loop:
  call void @start(i32 %a, i32 0, float 1.0)
  call i1 @rl.query.proceed(i32 %a)
  %b = call i32 @rl.query.allocate(i32 0)
  call i1 @rl.query.proceed(i32 %b)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; Every use of %a is in the loop, but a later iteration may go on with an earlier one's ray.
; CHECK-LABEL: @resumed_in_the_next_iteration(
; CHECK-SAME: [[TWO]]
define void @resumed_in_the_next_iteration(i1 %c) {
  %a = call i32 @rl.query.allocate(i32 0)
  %b = call i32 @rl.query.allocate(i32 0)
  br label %loop
loop:
  br i1 %c, label %restart, label %step
restart:
  call void @start(i32 %a, i32 0, float 1.0)
  br label %step
step:
  call i1 @rl.query.proceed(i32 %a)
  call void @start(i32 %b, i32 0, float 1.0)
  br label %loop
}

; CHECK-LABEL: @early_exits(
; CHECK: call void @llvm.lifetime.start
; CHECK: br i1 %first, label %more, label %[[FIRST:.*]]
; CHECK: [[FIRST]]:
; CHECK-NEXT: call void @llvm.lifetime.end
; CHECK-NEXT: br label %exit
; CHECK: {{^}}exit.end{{.+}}:
; CHECK-NEXT: call void @llvm.lifetime.end
; CHECK-NEXT: br label %exit
define void @early_exits(i32 %n) {
  %a = call i32 @rl.query.allocate(i32 0)
  call void @start(i32 %a, i32 0, float 1.0)
  %first = call i1 @rl.query.proceed(i32 %a)
  br i1 %first, label %more, label %exit
exit:
  ret void
more:
  switch i32 %n, label %last [ i32 0, label %exit
                               i32 1, label %exit ]
; CHECK: last:
; CHECK: call void @rl.traverse
; CHECK: call void @llvm.lifetime.end
; CHECK-NEXT: br label %exit
last:
  call i1 @rl.query.proceed(i32 %a)
  br label %exit
}

; Nothing is saved or restored: the slot is a variable of this function.
; CHECK-LABEL: @across_calls_and_barriers(
; CHECK: call void @llvm.lifetime.start
; CHECK: store float 1.000000e+02
; CHECK: call void @interleaved()
; CHECK-NEXT: call void @rl.barrier()
; CHECK: call void @rl.traverse(ptr %slots)
; CHECK: call void @llvm.lifetime.end
define void @across_calls_and_barriers() {
  %a = call i32 @rl.query.allocate(i32 0)
  call void @start(i32 %a, i32 0, float 1.0)
  call void @interleaved()
  call void @rl.barrier()
  call i1 @rl.query.proceed(i32 %a)
  ret void
}

declare void @rl.barrier()

; CHECK: attributes [[ONE]] = { "rl.query-slots"="1" }
; CHECK: attributes [[TWO]] = { "rl.query-slots"="2" }
; CHECK: !{i32 7, !"rl.query-slots", i32 2}

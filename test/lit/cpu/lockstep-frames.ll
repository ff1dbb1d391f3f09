; RUN: cat %s %S/../declarations.inc \
; RUN:   | raylathe-opt -passes='function(lower-stops),split,lower-continuations<8>,vectorise<8;lockstep>,function(adce)' \
; RUN:   | FileCheck %s --implicit-check-not=extractelement

@memory = external global i32

; The index needs no load, and its spill is one vector in each direction.
; CHECK-LABEL: define void @main(
; CHECK: add <8 x i32> {{%.*}}, <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
; CHECK: %sum = add <8 x i32>
; CHECK: [[KEPT:%.*]] = select <8 x i1> {{%.*}}, <8 x i32> %sum,
; CHECK-NEXT: store <8 x i32> [[KEPT]]
; CHECK-LABEL: define void @main.1(
; CHECK: [[FILLED:%.*]] = load <8 x i32>
; CHECK: icmp eq <8 x i32> [[FILLED]], splat (i32 9)
define void @main() "rl.stage"="compute" "rl.workgroup-size"="16,1,1" {
  %index = call i32 @rl.builtin(i32 4, i32 0)
  %word = load i32, ptr @memory
  %sum = add i32 %index, %word
  store i32 0, ptr @memory
  %varies = icmp eq i32 %sum, 0
  br i1 %varies, label %end, label %wait
wait:
  call void @rl.barrier()
  %found = icmp eq i32 %sum, 9
  br i1 %found, label %write, label %end
write:
  store i32 1, ptr @memory
  br label %end
end:
  ret void
}

; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes=lower-subgroups | FileCheck %s

; CHECK-LABEL: @straight(
; CHECK-NEXT: %all = call i32 @llvm.nvvm.activemask()
; CHECK-NEXT: %lanes = call i32 @llvm.nvvm.vote.ballot.sync(i32 %all, i1 true)
; CHECK: call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 %all, i32 {{%.*}}, i32 1, i32 31)
; CHECK: lshr i32 %all, 1
; CHECK: %other = select i1 {{%.*}}, i32 {{%.*}}, i32 0
; CHECK-NEXT: ret void
define void @straight() {
  %lanes = call i32 @rl.subgroup.ballot(i1 true)
  %other = call i32 @rl.subgroup.shuffle.i32(i32 %lanes, i32 33)
  ret void
}

; CHECK-LABEL: @in_a_branch_of_a_loop(
define void @in_a_branch_of_a_loop(i1 %takes, i1 %repeats) {
entry:
  br label %header

header:
  br i1 %takes, label %branch, label %latch

; CHECK: [[FIRST:%.*]] = call i32 @llvm.nvvm.redux.sync.umin(i32 2, i32 %all)
; CHECK-NEXT: [[GOES:%.*]] = icmp eq i32 [[FIRST]], 2
; CHECK-NEXT: %active = call i32 @llvm.nvvm.vote.ballot.sync(i32 %all, i1 [[GOES]])
; CHECK-NEXT: br i1 [[GOES]], label %met, label %vote
; CHECK: call void @llvm.nvvm.bar.warp.sync(i32 %active)
branch:
  call void @rl.subgroup.barrier()
  br label %latch

; CHECK: redux.sync.umin(i32 3, i32 %all)
latch:
  br i1 %repeats, label %header, label %end

; CHECK: redux.sync.umin(i32 -1, i32 %all)
; CHECK: ret void
end:
  ret void
}

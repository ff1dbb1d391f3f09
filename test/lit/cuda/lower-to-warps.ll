; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes=lower-to-warps | FileCheck %s

; CHECK: @workgroup_memory = external addrspace(3) global
; CHECK-LABEL: @main(
define void @main() "rl.stage"="compute" {
  %shared = call ptr @rl.workgroup.memory()
  ; CHECK-NEXT: call void @llvm.nvvm.barrier.cta.sync.all(i32 0)
  call void @rl.barrier()
  ; CHECK-NEXT: atomicrmw add {{.*}} syncscope("block") monotonic
  %relaxed = atomicrmw add ptr %shared, i32 2 syncscope("workgroup") monotonic
  ; CHECK-NEXT: fence syncscope("device") acq_rel
  ; CHECK-NEXT: atomicrmw add {{.*}} syncscope("device") monotonic
  ; CHECK-NEXT: fence syncscope("device") acq_rel
  %ordered = atomicrmw add ptr %shared, i32 1 seq_cst
  ret void
}

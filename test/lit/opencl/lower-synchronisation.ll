; RUN: raylathe-opt %s -passes='function(opencl-lower-synchronisation)' | FileCheck %s

declare i32 @_Z10atomic_minPU3AS1Vii(ptr addrspace(1), i32)
declare i32 @_Z10atomic_minPU3AS1Vjj(ptr addrspace(1), i32)
declare i32 @_Z25atomic_fetch_add_explicit(ptr addrspace(1), i32, i32, i32)
declare void @_Z18work_group_barrierj12memory_scope(i32, i32)

; An order or a scope that is not a constant asks for the most.
; CHECK-LABEL: @atomics(
; CHECK-NEXT: atomicrmw min ptr addrspace(1) %p, i32 1 monotonic
; CHECK-NEXT: atomicrmw umin ptr addrspace(1) %p, i32 1 monotonic
; CHECK-NEXT: atomicrmw add ptr addrspace(1) %p, i32 1 syncscope("workgroup") release
; CHECK-NEXT: atomicrmw add ptr addrspace(1) %p, i32 1 seq_cst
define void @atomics(ptr addrspace(1) %p, i32 %any) {
  call i32 @_Z10atomic_minPU3AS1Vii(ptr addrspace(1) %p, i32 1)
  call i32 @_Z10atomic_minPU3AS1Vjj(ptr addrspace(1) %p, i32 1)
  call i32 @_Z25atomic_fetch_add_explicit(ptr addrspace(1) %p, i32 1, i32 3, i32 1)
  call i32 @_Z25atomic_fetch_add_explicit(ptr addrspace(1) %p, i32 1, i32 %any, i32 %any)
  ret void
}

; CHECK-LABEL: @barriers(
; CHECK-NEXT: call void @rl.barrier()
; CHECK-NEXT: fence acq_rel
; CHECK-NEXT: call void @rl.barrier()
; CHECK-NEXT: fence acq_rel
define void @barriers() {
  call void @_Z18work_group_barrierj12memory_scope(i32 1, i32 1)
  call void @_Z18work_group_barrierj12memory_scope(i32 2, i32 2)
  ret void
}

; RUN: raylathe-opt %s -passes=opencl-adopt-layout,opencl-flatten-address-spaces | FileCheck %s

target datalayout = "e-i64:64-v96:128"

; CHECK: @pair = internal constant <{ i8, [15 x i8], <{ i32, i32, i32, [4 x i8] }> }>
@pair = addrspace(2) constant { i8, <3 x i32> } { i8 1, <3 x i32> <i32 2, i32 3, i32 4> }
; CHECK: @tile = internal global i32 undef, align 4 [[LOCAL:#[0-9]+]]
@tile = addrspace(3) global i32 undef

; CHECK-LABEL: define void @copy(ptr %0, i64 %1)
; CHECK: [[OFFSET:%.*]] = mul i64 %1, 16
; CHECK-NEXT: [[POINT:%.*]] = getelementptr i8, ptr %0, i64 [[OFFSET]]
; CHECK-NEXT: %x = load i32, ptr [[POINT]], align 4, !invariant.load
; CHECK-NEXT: store i32 %x, ptr @tile
define spir_func void @copy(ptr addrspace(2) noalias %points, i64 %i) {
  %point = getelementptr <3 x i32>, ptr addrspace(2) %points, i64 %i
  %x = load i32, ptr addrspace(2) %point
  %generic = addrspacecast ptr addrspace(3) @tile to ptr addrspace(4)
  store i32 %x, ptr addrspace(4) %generic
  ret void
}

; CHECK: attributes [[LOCAL]] = { "rl.local" }

; RUN: raylathe-opt %s -enable-debugify -passes=igc-resolve-ocl-raytracing-builtins 2>&1 | FileCheck %s

; CHECK-NOT: WARNING
; CHECK: CheckModuleDebugify: PASS

; CHECK: @repeat({{.*}}) [[MARKED:#[0-9]+]]
; CHECK-NEXT: entry:
; CHECK-NEXT: %ray_query = alloca
; CHECK: loop:
; CHECK-COUNT-5: store {{.*}}, !dbg [[CALL:![0-9]+]]
; CHECK: br i1 %again
define spir_func void @repeat(i1 %again) {
entry:
  br label %loop
loop:
  %q = call ptr @__builtin_IB_intel_init_ray_query(ptr null, ptr addrspace(1) null, ptr addrspace(1) null, i32 0, i32 0)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK: @kernel() [[MARKED]]
define spir_kernel void @kernel() {
  call spir_func void @repeat(i1 false)
  ret void
}

; CHECK: attributes [[MARKED]] = { "hasSyncRTCalls" }
; CHECK: [[CALL]] = !DILocation(line: 2,

declare ptr @__builtin_IB_intel_init_ray_query(ptr, ptr addrspace(1), ptr addrspace(1), i32, i32)

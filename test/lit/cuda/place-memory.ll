; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes=align-payloads,place-memory | FileCheck %s

; The payload's address changes from one call to the next.
; CHECK-LABEL: @payload(
; CHECK: %payload = load ptr, ptr %field, align 8{{$}}
; CHECK-NEXT: addrspacecast ptr %payload to ptr addrspace(5)
; CHECK: store i32 1, ptr %member, align 16
define void @payload() {
  %frame = call ptr @rl.frame()
  %field = getelementptr i8, ptr %frame, i64 8
  %payload = load ptr, ptr %field, align 4, !invariant.load !{}
  %member = getelementptr i8, ptr %payload, i64 32
  store i32 1, ptr %member, align 4
  ret void
}

; CHECK-LABEL: @spilled_pointer_may_lead_anywhere(
; CHECK-NOT: addrspacecast
; CHECK: ret void
define void @spilled_pointer_may_lead_anywhere() {
  %frame = call ptr @rl.frame()
  %pointer = load ptr, ptr %frame
  store i32 1, ptr %pointer
  ret void
}

; CHECK-LABEL: @device_memory(
; CHECK: load ptr, ptr %globals, align 8, !invariant.load
; CHECK-NEXT: addrspacecast ptr %page to ptr addrspace(1)
; CHECK: addrspacecast ptr %p to ptr addrspace(1)
define void @device_memory(i64 %address) {
  %globals = call ptr @rl.globals()
  %page = load ptr, ptr %globals, !invariant.load !{}
  %p = inttoptr i64 %address to ptr
  store ptr %page, ptr %p
  ret void
}

; CHECK-LABEL: @integer_from_a_variable(
; CHECK-NOT: addrspacecast
; CHECK: ret void
define void @integer_from_a_variable() {
  %variable = alloca i32
  %bits = ptrtoint ptr %variable to i64
  %p = inttoptr i64 %bits to ptr
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: @caller(
; CHECK-NEXT: %data = alloca i32, align 16
define void @caller() {
  %data = alloca i32
  call void @rl.call(i32 0, ptr %data)
  ret void
}

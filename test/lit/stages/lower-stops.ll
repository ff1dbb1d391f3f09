; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='lower-stops' > %t
; RUN: FileCheck %s --implicit-check-not='call void @rl.{{trace|call|traverse|barrier}}' < %t

@memory = external global [64 x i32]

; Offset 17, stride 18 and miss index 0x10003 pack as 0x321.
; CHECK-LABEL: @trace(
; CHECK-COUNT-8: store float
; CHECK: store i64 77,
; CHECK: store i32 4,
; CHECK: store i32 255,
; CHECK: store i32 [[#0x321]],
; CHECK: store ptr %payload,
; CHECK-NEXT: call void @rl.suspend(i32 4)
define void @trace() "rl.stage"="ray-generation" {
  %payload = alloca i32
  call void @rl.trace(i64 77, i32 4, i32 255, i32 17, i32 18, i32 u0x10003, float 0.0, float 0.0, float 0.0,
                      float 0.0, float 0.0, float 0.0, float 1.0, float 9.0, ptr %payload)
  ret void
}

; CHECK-LABEL: @call(
; CHECK: store ptr %data,
; CHECK: store i32 3,
; CHECK-NEXT: call void @rl.suspend(i32 5)
define void @call() "rl.stage"="ray-generation" {
  %data = alloca i32
  call void @rl.call(i32 3, ptr %data)
  ret void
}

; CHECK-LABEL: @compute(
; CHECK: store ptr @memory,
; CHECK-NEXT: call void @rl.suspend(i32 1)
; CHECK-NEXT: call void @rl.suspend(i32 2)
; CHECK-NEXT: call void @rl.suspend(i32 0)
; CHECK-NEXT: ret void
define void @compute() "rl.stage"="compute" {
  call void @rl.traverse(ptr @memory)
  call void @rl.barrier()
  call void @rl.suspend(i32 0)
  ret void
}

; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='function(lower-stops),split,lower-continuations,function(early-cse<memssa>)' > %t
; RUN: FileCheck %s < %t

@memory = external global [64 x i32]

; An address that comes back from a spill may point into the frame, so the frame is not `noalias`.
; CHECK-LABEL: define i32 @main.1(
; CHECK: store i32 2,
; CHECK: %first = load i32
; CHECK: store i32 %first, ptr @memory
define void @main() "rl.stage"="compute" {
  %array = alloca [4 x i32]
  %index = load i64, ptr @memory
  %element = getelementptr i32, ptr %array, i64 %index
  call void @rl.barrier()
  store i32 1, ptr %array
  store i32 2, ptr %element
  %first = load i32, ptr %array
  store i32 %first, ptr @memory
  ret void
}

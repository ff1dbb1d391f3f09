; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='lower-ray-stages,function(lower-stops),split<report>' > %t
; RUN: FileCheck %s < %t
; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='lower-ray-stages,function(lower-stops),split<report>' | diff %t -

@memory = external global [64 x i32]

; CHECK-LABEL: ray-generation shader payload_and_two_spills
; CHECK: spills: 2 values in 8 bytes
; CHECK-NEXT: frame: 32 bytes
; CHECK: 0 16 variable <4 x float> payload
; CHECK-NEXT: 16 4 spill i32 word
; CHECK-NEXT: 20 4 spill i1 flag
define void @payload_and_two_spills() "rl.stage"="ray-generation" {
  %payload = alloca <4 x float>
  %word = load i32, ptr @memory
  %flag = load i1, ptr @memory
  call void @rl.trace(i64 1, i32 0, i32 255, i32 0, i32 0, i32 0, float 0.0, float 0.0, float 0.0, float 0.0,
                      float 0.0, float 0.0, float 1.0, float 9.0, ptr %payload)
  store i32 %word, ptr @memory
  store i1 %flag, ptr @memory
  ret void
}

; CHECK-LABEL: shader operands_and_global_values_take_no_room
; CHECK: frame: 0 bytes
define void @operands_and_global_values_take_no_room() "rl.stage"="ray-generation" {
  %global = call i32 @rl.root.global.i32(i32 8)
  %index = load i32, ptr @memory
  call void @rl.call(i32 %index, ptr @memory)
  store i32 %global, ptr @memory
  ret void
}

; CHECK-LABEL: shader entries_are_aligned
; CHECK: frame: 80 bytes
; CHECK: 0 20 arguments
; CHECK-NEXT: 32 16 variable <4 x float> vector
; CHECK-NEXT: 48 2 variable i16 short
; CHECK-NEXT: 50 1 variable i8 byte
; CHECK-NEXT: 56 8 spill double wide
; CHECK-NEXT: 52 4 spill half narrow
; CHECK-NEXT: 64 4 spill i32 word
define void @entries_are_aligned() "rl.stage"="closest-hit" {
  %byte = alloca i8
  %vector = alloca <4 x float>, align 16
  %short = alloca i16
  %wide = load double, ptr @memory
  %narrow = load half, ptr @memory
  %word = load i32, ptr @memory
  call void @rl.call(i32 0, ptr %byte)
  call void @rl.call(i32 0, ptr %vector)
  call void @rl.call(i32 0, ptr %short)
  store double %wide, ptr @memory
  store half %narrow, ptr @memory
  store i32 %word, ptr @memory
  ret void
}

; CHECK-LABEL: shader spills_that_never_meet_share_bytes
; CHECK: spills: 3 values in 8 bytes
; CHECK: 0 4 spill i32 carried
; CHECK-NEXT: 4 4 spill i32 first
; CHECK-NEXT: 4 4 spill i32 second
define void @spills_that_never_meet_share_bytes() "rl.stage"="compute" {
  %carried = load i32, ptr @memory
  %first = load i32, ptr @memory
  call void @rl.barrier()
  store i32 %first, ptr @memory
  %second = load i32, ptr @memory
  call void @rl.barrier()
  store i32 %second, ptr @memory
  store i32 %carried, ptr @memory
  ret void
}

; CHECK-LABEL: shader only_variables_that_outlast_a_stop
; CHECK: frame: 16 bytes
; CHECK: 0 4 variable i32 kept
; CHECK-NEXT: continuations: 1
define void @only_variables_that_outlast_a_stop() "rl.stage"="compute" {
  %before = alloca i32
  %kept = alloca i32
  %cleared = alloca i32
  store i32 1, ptr %before
  %a = load i32, ptr %before
  store i32 %a, ptr %kept
  store i32 %a, ptr %cleared
  call void @rl.barrier()
  call void @llvm.memset.p0.i64(ptr %cleared, i8 0, i64 4, i1 false)
  %b = load volatile i32, ptr %kept
  %c = load volatile i32, ptr %cleared
  ret void
}

; CHECK: define void @payload_and_two_spills() [[FIRST:#[0-9]+]]
; CHECK: attributes [[FIRST]] = {{.*}} "rl.frame-size"="32"

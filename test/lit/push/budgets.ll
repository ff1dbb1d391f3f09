; RUN: raylathe-opt %s -passes='igc-push-analysis<report;mode=simple;bound=0:0:16:1;pull-heuristic>' \
; RUN:   | FileCheck %s
; RUN: raylathe-opt %s -passes='igc-push-analysis<report;mode=simple;bound=0:0:16:1;register-bytes=64>' \
; RUN:   | FileCheck %s --check-prefix=WIDE

; One write makes 8 registers useful, and the header takes 3. The heuristic is off unless it is asked for.
; CHECK-LABEL: shader one_write
; CHECK: range of 160 bytes
; WIDE-LABEL: shader one_write
; WIDE: range of 192 bytes
define void @one_write() "rl.graphics-stage"="fragment" {
  call void @rl.output.f32(i32 0, float 1.0)
  %address = call i64 @rl.root.global.i64(i32 0)
  %descriptor = inttoptr i64 %address to ptr
  %buffer = call ptr @rl.buffer.address(ptr %descriptor, i32 0, i32 1024, i1 false)
  %at0 = getelementptr i8, ptr %buffer, i64 0
  %word0 = load float, ptr %at0, !invariant.load !{}
  %at156 = getelementptr i8, ptr %buffer, i64 156
  %word156 = load float, ptr %at156, !invariant.load !{}
  %at160 = getelementptr i8, ptr %buffer, i64 160
  %word160 = load float, ptr %at160, !invariant.load !{}
  call void (...) @use(float %word0, float %word156, float %word160)
  ret void
}

; Three samples make the most useful, 11. The header takes 3, one interpolation 4, and input 3 takes 2.
; CHECK-LABEL: shader samples
; CHECK: range of 64 bytes
define void @samples() "rl.graphics-stage"="fragment" {
  call void @rl_image_sample()
  call void @rl_image_sample()
  call void @rl_image_sample()
  %smooth = call float @rl.input.f32(i32 0, i32 3, i32 2)
  call void (...) @use(float %smooth)
  %address = call i64 @rl.root.global.i64(i32 0)
  %descriptor = inttoptr i64 %address to ptr
  %buffer = call ptr @rl.buffer.address(ptr %descriptor, i32 0, i32 1024, i1 false)
  %at0 = getelementptr i8, ptr %buffer, i64 0
  %word0 = load float, ptr %at0, !invariant.load !{}
  %at60 = getelementptr i8, ptr %buffer, i64 60
  %word60 = load float, ptr %at60, !invariant.load !{}
  %at64 = getelementptr i8, ptr %buffer, i64 64
  %word64 = load float, ptr %at64, !invariant.load !{}
  call void (...) @use(float %word0, float %word60, float %word64)
  ret void
}

; Two interpolations and the header take more than the 8.
; CHECK-LABEL: shader no_time
; CHECK-NOT: range
define void @no_time() "rl.graphics-stage"="fragment" {
  call void @rl.output.f32(i32 0, float 1.0)
  %smooth = call float @rl.input.f32(i32 0, i32 0, i32 2)
  call void (...) @use(float %smooth)
  %linear = call float @rl.input.f32(i32 0, i32 0, i32 5)
  call void (...) @use(float %linear)
  %address = call i64 @rl.root.global.i64(i32 0)
  %descriptor = inttoptr i64 %address to ptr
  %buffer = call ptr @rl.buffer.address(ptr %descriptor, i32 0, i32 1024, i1 false)
  %at0 = getelementptr i8, ptr %buffer, i64 0
  %word0 = load float, ptr %at0, !invariant.load !{}
  call void (...) @use(float %word0)
  ret void
}

; The heuristic is only for one block.
; CHECK-LABEL: shader two_blocks
; CHECK: range of 992 bytes
define void @two_blocks() "rl.graphics-stage"="fragment" {
  call void @rl.output.f32(i32 0, float 1.0)
  br label %next
next:
  %address = call i64 @rl.root.global.i64(i32 0)
  %descriptor = inttoptr i64 %address to ptr
  %buffer = call ptr @rl.buffer.address(ptr %descriptor, i32 0, i32 1024, i1 false)
  %at0 = getelementptr i8, ptr %buffer, i64 0
  %word0 = load float, ptr %at0, !invariant.load !{}
  %at988 = getelementptr i8, ptr %buffer, i64 988
  %word988 = load float, ptr %at988, !invariant.load !{}
  call void (...) @use(float %word0, float %word988)
  ret void
}

; Input 90 leaves 6 registers.
; CHECK-LABEL: shader many_inputs
; CHECK: range of 192 bytes
; WIDE-LABEL: shader many_inputs
; WIDE: range of 384 bytes
define void @many_inputs() "rl.graphics-stage"="vertex" {
  %high = call float @rl.input.f32(i32 22, i32 2, i32 1)
  call void (...) @use(float %high)
  %address = call i64 @rl.root.global.i64(i32 0)
  %descriptor = inttoptr i64 %address to ptr
  %buffer = call ptr @rl.buffer.address(ptr %descriptor, i32 0, i32 1024, i1 false)
  %at0 = getelementptr i8, ptr %buffer, i64 0
  %word0 = load float, ptr %at0, !invariant.load !{}
  %at188 = getelementptr i8, ptr %buffer, i64 188
  %word188 = load float, ptr %at188, !invariant.load !{}
  %at380 = getelementptr i8, ptr %buffer, i64 380
  %word380 = load float, ptr %at380, !invariant.load !{}
  %at384 = getelementptr i8, ptr %buffer, i64 384
  %word384 = load float, ptr %at384, !invariant.load !{}
  call void (...) @use(float %word0, float %word188, float %word380, float %word384)
  ret void
}

; Input 96 leaves none.
; CHECK-LABEL: shader no_registers
; CHECK-NOT: range
define void @no_registers() "rl.graphics-stage"="fragment" {
  br label %next
next:
  %high = call float @rl.input.f32(i32 24, i32 0, i32 0)
  call void (...) @use(float %high)
  %address = call i64 @rl.root.global.i64(i32 0)
  %descriptor = inttoptr i64 %address to ptr
  %buffer = call ptr @rl.buffer.address(ptr %descriptor, i32 0, i32 1024, i1 false)
  %at0 = getelementptr i8, ptr %buffer, i64 0
  %word0 = load float, ptr %at0, !invariant.load !{}
  call void (...) @use(float %word0)
  ret void
}

declare void @use(...)
declare float @rl.input.f32(i32, i32, i32)
declare void @rl.output.f32(i32, float)
declare void @rl_image_sample()
declare i64 @rl.root.global.i64(i32)
declare ptr @rl.buffer.address(ptr, i32, i32, i1)

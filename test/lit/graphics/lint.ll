; Each part breaks one rule of the graphics stages, and holds the message that it expects.
; RUN: rm -rf %t && split-file %s %t
; DEFINE: %{refuse} = sh -c 'not raylathe-opt "$0" 2>&1 | FileCheck "$0"'
; RUN: %{refuse} %t/demote.ll
; RUN: %{refuse} %t/input-place.ll
; RUN: %{refuse} %t/input-index.ll
; RUN: %{refuse} %t/interpolation.ll
; RUN: %{refuse} %t/output-place.ll
; RUN: %{refuse} %t/output-type.ll
; RUN: %{refuse} %t/value-stage.ll
; RUN: %{refuse} %t/value-type.ll

;--- demote.ll
; CHECK: error: main: rl.demote is not allowed in vertex shaders
define void @main() "rl.stage"="vertex" {
  call void @rl.demote()
  ret void
}
declare void @rl.demote()

;--- input-place.ll
; CHECK: error: main: rl.input has a place out of range
define void @main() "rl.stage"="vertex" {
  call float @rl.input.f32(i32 32, i32 0, i32 1)
  ret void
}
declare float @rl.input.f32(i32, i32, i32)

;--- input-index.ll
; CHECK: error: main: rl.input has a place that is no constant
define void @main() "rl.stage"="vertex" {
  %at = add i32 1, 1
  call float @rl.input.f32(i32 %at, i32 0, i32 1)
  ret void
}
declare float @rl.input.f32(i32, i32, i32)

;--- interpolation.ll
; CHECK: error: main: rl.input has the wrong interpolation
define void @main() "rl.stage"="fragment" {
  call i32 @rl.input.i32(i32 0, i32 0, i32 2)
  ret void
}
declare i32 @rl.input.i32(i32, i32, i32)

;--- output-place.ll
; CHECK: error: main: rl.output has a place out of range
define void @main() "rl.stage"="fragment" {
  call void @rl.output.i32(i32 38, i32 0)
  ret void
}
declare void @rl.output.i32(i32, i32)

;--- output-type.ll
; CHECK: error: main: rl.output has a type that is no word
define void @main() "rl.stage"="vertex" {
  call void @rl.output.i64(i32 0, i64 0)
  ret void
}
declare void @rl.output.i64(i32, i64)

;--- value-stage.ll
; CHECK: error: main: rl.stage.value has a value that the stage lacks
define void @main() "rl.stage"="fragment" {
  call i32 @rl.stage.value.i32(i32 0, i32 0)
  ret void
}
declare i32 @rl.stage.value.i32(i32, i32)

;--- value-type.ll
; CHECK: error: main: rl.stage.value has the wrong type for its value
define void @main() "rl.stage"="fragment" {
  call i32 @rl.stage.value.i32(i32 6, i32 0)
  ret void
}
declare i32 @rl.stage.value.i32(i32, i32)

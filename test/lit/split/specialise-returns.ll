; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='function(lower-stops),split,specialise-returns' | FileCheck %s

; CHECK:      define void @caller(
; CHECK:      call void @rl.leave(i32 5, i32 1)
; CHECK:      define {{.*}} [[PLAIN:#[0-9]+]] {
; CHECK:      store i32 0,
; CHECK:      define {{.*}}.callee1() [[FIRST:#[0-9]+]] {
; CHECK:      store i32 1,
; CHECK:      define {{.*}}.callee3() [[THIRD:#[0-9]+]] {
; CHECK:      store i32 3,
; CHECK-DAG:  [[PLAIN]] = { "rl.sites"="1" }
; CHECK-DAG:  [[FIRST]] = { "rl.callee-number"="1" "rl.return-site"="1" "rl.sites"="2" }
; CHECK-DAG:  [[THIRD]] = { "rl.callee-number"="3" "rl.return-site"="1" "rl.sites"="3" }
define void @caller() "rl.stage"="ray-generation" {
  %data = alloca i32
  call void @rl.call(i32 0, ptr %data)
  %number = call i32 @rl.inlined_callee(i32 10)
  store i32 %number, ptr %data
  ret void
}

; RUN: not raylathe-opt %s -passes='vectorise<8>' 2>&1 | FileCheck %s
; CHECK: error: no pass has lowered rl.is_helper

declare i1 @rl.is_helper()
declare void @rl.demote()

define i32 @main(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %helps = call i1 @rl.is_helper()
  call void @rl.demote()
  %outcome = zext i1 %helps to i32
  ret i32 %outcome
}

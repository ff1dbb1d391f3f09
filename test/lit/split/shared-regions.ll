; A small region that two stops reach is cloned into both continuations, and a large one gets its own.
; DEFINE: %{fill} = { if (/^; REGION/) while (size--) print "store volatile i32 7, ptr @memory"; else print }
; RUN: awk -v size=10 '%{fill}' %s | raylathe-opt -passes='split<report>' > %t
; RUN: FileCheck %s --check-prefix=SMALL < %t
; RUN: grep 'store volatile i32 7' %t | count 20
; RUN: awk -v size=1000 '%{fill}' %s | raylathe-opt -passes='split<report>' > %t
; RUN: FileCheck %s --check-prefix=LARGE < %t
; RUN: grep 'store volatile i32 7' %t | count 1000

; SMALL: continuations: 2
; LARGE: continuations: 3
; LARGE-COUNT-2: call void @rl.leave(i32 0, i32 3)

@memory = external global i32

define void @main() "rl.stage"="compute" {
  %choice = load i1, ptr @memory
  br i1 %choice, label %left, label %right
left:
  call void @rl.suspend(i32 1)
  store i32 1, ptr @memory
  br label %join
right:
  call void @rl.suspend(i32 1)
  store i32 2, ptr @memory
  br label %join
join:
; REGION
  ret void
}

declare void @rl.suspend(i32)

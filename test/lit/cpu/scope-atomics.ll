; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes=scope-atomics | FileCheck %s

; CHECK: atomicrmw add ptr %bin, i32 1 syncscope("singlethread")
; CHECK: atomicrmw add ptr %buffer, i32 1 monotonic
; CHECK: atomicrmw add ptr %either, i32 1 monotonic
define void @count(ptr %buffer, i1 %which) {
  %shared = call ptr @rl.workgroup.memory()
  %bin = getelementptr i8, ptr %shared, i64 8
  %either = select i1 %which, ptr %bin, ptr %buffer
  atomicrmw add ptr %bin, i32 1 monotonic
  atomicrmw add ptr %buffer, i32 1 monotonic
  atomicrmw add ptr %either, i32 1 monotonic
  ret void
}

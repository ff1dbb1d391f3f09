; RUN: raylathe-opt < %s | FileCheck %s
; RUN: raylathe-opt %s -passes='simplifycfg<sink-common-insts>' | FileCheck %s --check-prefix=SINK
; RUN: not raylathe-opt %s -passes=no-such-pass 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; RUN: echo nonsense | not raylathe-opt 2>&1 | FileCheck %s --check-prefix=SYNTAX
; RUN: echo branches,rl.stage=mesh > %t.csv
; RUN: not raylathe-opt %s -passes=forceattrs -forceattrs-csv-path=%t.csv 2>&1 \
; RUN:   | FileCheck %s --check-prefix=BROKEN

; UNKNOWN: error: unknown pass name 'no-such-pass'
; SYNTAX: error: expected top-level entity
; BROKEN: error: ForceFunctionAttrsPass left bad IR: branches: unknown stage

; CHECK: target datalayout = "e-i64:64-
; CHECK: Function Attrs: nomerge nounwind speculatable willreturn memory(none)
; CHECK-NEXT: declare i32 @rl.builtin

; LLVM must not make one call of these two, with a phi where a constant belongs.
; SINK: call i32 @rl.query.value.i32(i32 %q, i32 11,
; SINK: call i32 @rl.query.value.i32(i32 %q, i32 12,
define i32 @branches(i1 %c, i32 %q) {
  br i1 %c, label %left, label %right
left:
  %a = call i32 @rl.query.value.i32(i32 %q, i32 11, i32 0, i1 true)
  br label %join
right:
  %b = call i32 @rl.query.value.i32(i32 %q, i32 12, i32 0, i1 true)
  br label %join
join:
  %either = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %either
}

declare i32 @rl.builtin(i32, i32)
declare i32 @rl.query.value.i32(i32, i32, i32, i1)

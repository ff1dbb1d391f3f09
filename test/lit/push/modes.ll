; RUN: raylathe-opt %s -passes='igc-push-analysis<report;off-for=miss>' | FileCheck %s -DMODE=gather
; RUN: raylathe-opt %s -passes='igc-push-analysis<report;only-simple>' | FileCheck %s -DMODE=simple
; RUN: raylathe-opt %s -passes='igc-push-analysis<report;only-simple;compiler-mode=gather>' | FileCheck %s -DMODE=gather
; RUN: raylathe-opt %s -passes='igc-push-analysis<report;compiler-mode=gather;driver-mode=simple>' | FileCheck %s -DMODE=simple
; RUN: raylathe-opt %s -passes='igc-push-analysis<report;driver-mode=simple;mode=none>' | FileCheck %s -DMODE=none
; RUN: raylathe-opt %s -passes='igc-push-analysis<report;mode=simple;disabled>' | FileCheck %s -DMODE=none
; RUN: raylathe-opt %s -passes='igc-push-analysis<report;mode=simple;off-for=compute>' | FileCheck %s -DMODE=none
; RUN: not raylathe-opt %s -passes='igc-push-analysis<mode=all>' 2>&1 | FileCheck %s --check-prefix=BAD

; BAD: bad parameter 'mode=all'

; Runtime values are pushed in every mode.
; CHECK: push mode: [[MODE]]
; CHECK-NEXT: runtime value 5 -> uniform parameter 0
define void @main() "rl.stage"="compute" {
  %value = call i32 @rl.root.global.i32(i32 5)
  call void @use(i32 %value)
  ret void
}

declare void @use(i32)
declare i32 @rl.root.global.i32(i32)

; RUN: raylathe-opt -passes='function(unroll-hashes)' < %s | FileCheck %s

; CHECK-LABEL: @rounds(
; CHECK: br i1 %again, label %loop, label %end, !llvm.loop [[LOOP:![0-9]+]]
define i32 @rounds(i32 %seed) {
start:
  br label %loop
loop:
  %round = phi i32 [ 0, %start ], [ %next, %loop ]
  %value = phi i32 [ %seed, %start ], [ %mixed, %loop ]
  %high = lshr i32 %value, 5
  %mixed = xor i32 %value, %high
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %end
end:
  ret i32 %mixed
}

; CHECK-LABEL: @too_long_or_with_memory(
; CHECK-NOT: !llvm.loop
; CHECK: ret void
define void @too_long_or_with_memory(ptr %out) {
start:
  br label %long
long:
  %round = phi i32 [ 0, %start ], [ %next, %long ]
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, 300
  br i1 %again, label %long, label %storing
storing:
  %index = phi i32 [ 0, %long ], [ %after, %storing ]
  store i32 %index, ptr %out
  %after = add i32 %index, 1
  %more = icmp ult i32 %after, 4
  br i1 %more, label %storing, label %end
end:
  ret void
}

; CHECK: [[LOOP]] = distinct !{[[LOOP]], [[REQUEST:![0-9]+]]}
; CHECK: [[REQUEST]] = !{!"llvm.loop.unroll.full"}

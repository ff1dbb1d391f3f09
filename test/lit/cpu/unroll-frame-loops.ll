; RUN: raylathe-opt %s -passes=unroll-frame-loops | FileCheck %s

; CHECK-LABEL: @over_the_payload(
; CHECK-COUNT-3: store float
; CHECK-NOT: br i1
define void @over_the_payload(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
entry:
  %payload = load ptr, ptr %frame
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr float, ptr %payload, i64 %i
  store float 1.0, ptr %address
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 3
  br i1 %again, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @too_long(
; CHECK: br i1 %again
define void @too_long(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr float, ptr %frame, i64 %i
  store float 1.0, ptr %address
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 1000
  br i1 %again, label %loop, label %end
end:
  ret void
}

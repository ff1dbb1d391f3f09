; RUN: raylathe-opt %s -passes='function(opencl-confine-accesses,early-cse,adce)' | FileCheck %s

@table = constant [10 x i8] c"0123456789"

; The fields of an element share one clamp.
; CHECK-LABEL: @fields(
; CHECK: [[OFFSET:%.*]] = call i32 @llvm.umin.i32(i32 {{%.*}}, i32 32)
; CHECK-NEXT: [[WIDE:%.*]] = zext i32 [[OFFSET]] to i64
; CHECK-NEXT: [[ELEMENT:%.*]] = getelementptr i8, ptr %pairs, i64 [[WIDE]]
; CHECK-NEXT: store i32 1, ptr [[ELEMENT]]
; CHECK-NEXT: [[SECOND:%.*]] = getelementptr i8, ptr [[ELEMENT]], i64 4
; CHECK-NEXT: store volatile i32 2, ptr [[SECOND]]
define void @fields(i64 %i) {
  %pairs = alloca [5 x [2 x i32]], align 4
  %first = getelementptr [2 x i32], ptr %pairs, i64 %i
  store i32 1, ptr %first
  %second = getelementptr i8, ptr %first, i64 4
  store volatile i32 2, ptr %second
  ret void
}

; CHECK-LABEL: @constants(
; CHECK: load volatile i8, ptr getelementptr (i8, ptr @table, i64 3)
; CHECK: load volatile i8, ptr getelementptr {{.*}}(i8, ptr @table, i64 9)
define void @constants() {
  load volatile i8, ptr getelementptr (i8, ptr @table, i64 3)
  load volatile i8, ptr getelementptr (i8, ptr @table, i64 50)
  ret void
}

; CHECK-LABEL: @copy(
; CHECK: [[LENGTH:%.*]] = call i64 @llvm.umin.i64(i64 %length, i64 10)
; CHECK: @llvm.memcpy.p0.p0.i64(ptr %buffer, ptr {{.*}}, i64 [[LENGTH]],
define void @copy(ptr %buffer, i64 %length) {
  call void @llvm.memcpy.p0.p0.i64(ptr %buffer, ptr @table, i64 %length, i1 false)
  ret void
}

; CHECK-LABEL: @loop(
; CHECK: body:
; CHECK-NOT: umin
; CHECK: load volatile i8, ptr %inside
; CHECK: @llvm.umin.i32(i32 {{%.*}}, i32 9)
; CHECK: end:
; CHECK: @llvm.umin.i32(i32 {{%.*}}, i32 9)
define void @loop() {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, 10
  br i1 %more, label %body, label %end
body:
  %inside = getelementptr i8, ptr @table, i64 %i
  load volatile i8, ptr %inside
  %next = add i64 %i, 1
  %ahead = getelementptr i8, ptr @table, i64 %next
  load volatile i8, ptr %ahead
  br label %test
end:
  %after = getelementptr i8, ptr @table, i64 %i
  load volatile i8, ptr %after
  ret void
}

; CHECK-LABEL: @maybe_a_buffer(
; CHECK-NOT: umin
; CHECK: load i8, ptr %address
define i8 @maybe_a_buffer(ptr %buffer, i1 %which, i64 %i) {
  %start = select i1 %which, ptr %buffer, ptr @table
  %address = getelementptr i8, ptr %start, i64 %i
  %value = load i8, ptr %address
  ret i8 %value
}

; RUN: cat %s %S/declarations.inc | raylathe-opt -passes=always-inline,inline-raytracing | FileCheck %s
; RUN: sed 's/^;ARGUMENT//' %s %S/declarations.inc | not raylathe-opt -passes=always-inline,inline-raytracing 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REFUSED

; A handle becomes an index, which is clamped to the queries that it can name.
; CHECK-LABEL: @select(
; CHECK-NEXT: %slots = alloca [[[#BOTH:]] x i8]
; CHECK: %q = select i1 %c, i32 0, i32 1
; CHECK-NEXT: [[INDEX:%.*]] = call i32 @llvm.umin.i32(i32 %q, i32 1)
; CHECK-NEXT: [[WIDE:%.*]] = zext i32 [[INDEX]] to i64
; CHECK-NEXT: [[OFFSET:%.*]] = mul i64 [[WIDE]], [[#SLOT:div(BOTH, 2)]]
; CHECK-NEXT: [[RECORD:%.*]] = getelementptr i8, ptr %slots, i64 [[OFFSET]]
; CHECK: call void @rl.traverse(ptr [[RECORD]])
define void @select(i1 %c) {
  %a = call i32 @rl.query.allocate(i32 0)
  %b = call i32 @rl.query.allocate(i32 0)
  %q = select i1 %c, i32 %a, i32 %b
  call i1 @rl.query.proceed(i32 %q)
  ret void
}

; Each query keeps its own constant flags.
; CHECK-LABEL: @phi(
; CHECK: %slots = alloca [[[#mul(SLOT, 2)]] x i8]
; CHECK: %q = phi i32 [ 0, %entry ], [ 1, %other ]
; CHECK-NEXT: [[INDEX:%.*]] = call i32 @llvm.umin.i32(i32 %q, i32 1)
; CHECK-NEXT: [[IS_B:%.*]] = icmp eq i32 [[INDEX]], 1
; CHECK-NEXT: [[OWN:%.*]] = select i1 [[IS_B]], i32 256, i32 4
; CHECK-NEXT: or i32 %flags, [[OWN]]
define void @phi(i1 %c, i32 %flags) {
entry:
  %a = call i32 @rl.query.allocate(i32 4)
  br i1 %c, label %join, label %other
other:
  %b = call i32 @rl.query.allocate(i32 256)
  br label %join
join:
  %q = phi i32 [ %a, %entry ], [ %b, %other ]
  call void @start(i32 %q, i32 %flags, float 1.0)
  ret void
}

; The lone query is not drawn into the array's group, so its slot is at a fixed place.
; CHECK-LABEL: @nested_array(
; CHECK-NEXT: %slots = alloca [[[#mul(SLOT, 4)]] x i8]
; CHECK: call void @rl.traverse(ptr %slots)
; CHECK: call i32 @llvm.umin.i32(i32 %q, i32 2)
; CHECK: [[RECORD:%.*]] = getelementptr i8, ptr {{.*}}, i64 [[#SLOT]]
; CHECK: call void @rl.traverse(ptr [[RECORD]])
; CHECK: call void @rl.traverse(ptr %slots)
define void @nested_array(i64 %i, i64 %j) {
  %array = alloca [2 x [2 x i32]]
  %lone = call i32 @rl.query.allocate(i32 0)
  %a = call i32 @rl.query.allocate(i32 0)
  %b = call i32 @rl.query.allocate(i32 0)
  %c = call i32 @rl.query.allocate(i32 0)
  store i32 %a, ptr %array
  %half = insertelement <2 x i32> zeroinitializer, i32 %b, i64 0
  %row = insertelement <2 x i32> %half, i32 %c, i64 1
  %second = getelementptr [2 x i32], ptr %array, i64 1
  store <2 x i32> %row, ptr %second
  call i1 @rl.query.proceed(i32 %lone)
  %element = getelementptr [2 x i32], ptr %array, i64 %i, i64 %j
  %q = load i32, ptr %element
  call i1 @rl.query.proceed(i32 %q)
  call i1 @rl.query.proceed(i32 %lone)
  ret void
}

; CHECK-LABEL: @copied_array(
; CHECK: call i32 @llvm.umin.i32(i32 %q, i32 1)
define void @copied_array() {
  %original = alloca i32
  %copy = alloca i32
  %a = call i32 @rl.query.allocate(i32 0)
  %b = call i32 @rl.query.allocate(i32 0)
  store i32 %a, ptr %original
  store i32 %b, ptr %copy
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %original, i64 4, i1 false)
  %q = load i32, ptr %copy
  call i1 @rl.query.proceed(i32 %q)
  ret void
}

; CHECK-LABEL: @through_unknown_memory(
; CHECK: call i32 @llvm.umin.i32(i32 %q, i32 1)
define void @through_unknown_memory(ptr %memory) {
  %variable = alloca i32
  %a = call i32 @rl.query.allocate(i32 0)
  %b = call i32 @rl.query.allocate(i32 0)
  store i32 %a, ptr %variable
  store ptr %variable, ptr %memory
  %alias = load ptr, ptr %memory
  store i32 %b, ptr %alias
  %q = load i32, ptr %variable
  call i1 @rl.query.proceed(i32 %q)
  ret void
}

; Handles of no query drive one that is done from the start.
; CHECK-LABEL: @stray_handles(
; CHECK-NEXT: %slots = alloca [[[#SLOT]] x i8]
; CHECK: store i32 255, ptr %queries
; CHECK: call void @rl.traverse(ptr %slots)
; CHECK: call void @rl.traverse(ptr %slots)
define void @stray_handles(ptr %memory) {
  %garbage = load i32, ptr %memory
  call i1 @rl.query.proceed(i32 %garbage)
  call i1 @rl.query.proceed(i32 0)
  ret void
}

; REFUSED: error: a ray query is passed to callee, which was not inlined
;ARGUMENT define void @callee(i32 %q) {
;ARGUMENT   call void @rl.query.abort(i32 %q)
;ARGUMENT   ret void
;ARGUMENT }

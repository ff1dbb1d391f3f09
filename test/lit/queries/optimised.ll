; What is left after the clean-up that follows the pass.
; RUN: cat %s %S/declarations.inc \
; RUN:   | raylathe-opt -passes='always-inline,inline-raytracing,function(sroa,instcombine<no-verify-fixpoint>,early-cse,simplifycfg)' \
; RUN:   | FileCheck %s --implicit-check-not='= alloca' --implicit-check-not=' load ' --implicit-check-not='store '

; One variable, one store for each field of the ray, and one word each way at the stop.
; CHECK-LABEL: @alpha_test(
; CHECK-NEXT: entry:
; CHECK-NEXT: %slots = alloca [[[#SLOT:]] x i8]
; CHECK-COUNT-8: store float
; CHECK: store i64 256
; CHECK: store i32 16,
; CHECK: store i32 255,
; CHECK: store i32 %{{.*}}, ptr [[STATE:%[0-9]+]]
; CHECK-NEXT: call void @rl.traverse(ptr nonnull %slots)
; CHECK-NEXT: %state = load i32, ptr [[STATE]]
; CHECK: candidate:
; CHECK: load ptr
; CHECK: %custom = load i32, {{.*}} !invariant.load
define void @alpha_test() {
entry:
  %q = call i32 @rl.query.allocate(i32 16)
  call void @start(i32 %q, i32 0, float 1.0)
  br label %loop
loop:
  %more = call i1 @rl.query.proceed(i32 %q)
  br i1 %more, label %candidate, label %exit
candidate:
  %custom = call i32 @rl.query.value.i32(i32 %q, i32 12, i32 0, i1 false)
  %solid = icmp eq i32 %custom, 1
  br i1 %solid, label %commit, label %loop
commit:
  call void @rl.query.commit_triangle(i32 %q)
  br label %loop
exit:
  ret void
}

; CHECK-LABEL: @instance_of_no_hit(
; CHECK-NEXT: call ptr @rl.globals()
; CHECK: %zero.page = load ptr
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr i8, ptr %zero.page, i64 48
; CHECK-NEXT: %candidate = load i32, ptr [[FIELD]]
; CHECK-NEXT: %sum = add i32 %candidate, %candidate
define i32 @instance_of_no_hit() {
  %q = call i32 @rl.query.allocate(i32 0)
  call void @start(i32 %q, i32 0, float 1.0)
  %candidate = call i32 @rl.query.value.i32(i32 %q, i32 11, i32 0, i1 false)
  %committed = call i32 @rl.query.value.i32(i32 %q, i32 11, i32 0, i1 true)
  %sum = add i32 %candidate, %committed
  ret i32 %sum
}

; The shader may use this as an offset, so it must be one value and not undef.
; CHECK-LABEL: @unwritten_field(
; CHECK-NEXT: ret i32 0
define i32 @unwritten_field() {
  %q = call i32 @rl.query.allocate(i32 0)
  %primitive = call i32 @rl.query.value.i32(i32 %q, i32 15, i32 0, i1 true)
  ret i32 %primitive
}

; Neighbouring fields keep one base, so that a back end can fetch them together.
; CHECK-LABEL: @committed_fields(
; CHECK-NEXT: %slots = alloca
; CHECK: store i32
; CHECK: %state = load i32
; CHECK: [[U:%[0-9]+]] = getelementptr {{.*}}ptr [[HIT:%[0-9]+]], i64 [[#OFFSET:]]
; CHECK-NEXT: load float, ptr [[U]]
; CHECK: [[V:%[0-9]+]] = getelementptr {{.*}}ptr [[HIT]], i64 [[#OFFSET + 4]]
; CHECK-NEXT: load float, ptr [[V]]
define float @committed_fields() {
  %q = call i32 @rl.query.allocate(i32 0)
  call i1 @rl.query.proceed(i32 %q)
  call void @rl.query.commit_triangle(i32 %q)
  %u = call float @rl.query.value.f32(i32 %q, i32 6, i32 0, i1 true)
  %v = call float @rl.query.value.f32(i32 %q, i32 6, i32 1, i1 true)
  %sum = fadd float %u, %v
  ret float %sum
}

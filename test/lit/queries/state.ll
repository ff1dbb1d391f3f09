; The state word, bit for bit. A stand-in for the traverser logs the word that it is given and answers with the
; word that the test has chosen, so that the optimiser can work out each result.
; RUN: cat %s %S/declarations.inc | raylathe-opt -passes=always-inline,inline-raytracing \
; RUN:   | sed -e 's/call void @rl.traverse/call void @traverse/' \
; RUN:   | raylathe-opt -passes='always-inline,function(sroa,instcombine<no-verify-fixpoint>,gvn,sroa,instcombine<no-verify-fixpoint>)' \
; RUN:   | FileCheck %s

@answer = global i32 0

define void @traverse(ptr %slot) alwaysinline {
  %state = getelementptr i8, ptr %slot, i64 56
  %given = load i32, ptr %state
  call void @given(i32 %given)
  %control = and i32 %given, 255
  %done = icmp eq i32 %control, 255
  %answer = load i32, ptr @answer
  %next = select i1 %done, i32 %given, i32 %answer
  store i32 %next, ptr %state
  ret void
}

define internal void @proceed(i32 %q, i32 %answer) alwaysinline {
  store i32 %answer, ptr @answer
  %goes.on = call i1 @rl.query.proceed(i32 %q)
  %status = call i32 @rl.query.committed_status(i32 %q)
  %type = call i32 @rl.query.candidate_type(i32 %q)
  call void @result(i1 %goes.on, i32 %status, i32 %type)
  ret void
}

; CHECK-LABEL: @never_initialised(
; CHECK: @given(i32 [[#0xff]])
; CHECK: @result(i1 false, i32 0, i32 0)
define void @never_initialised() {
  %q = call i32 @rl.query.allocate(i32 0)
  call void @proceed(i32 %q, i32 u0x3)
  ret void
}

; CHECK-LABEL: @commit_triangle(
; CHECK: @given(i32 0)
; CHECK: @result(i1 true, i32 0, i32 0)
; CHECK: @given(i32 [[#0x1102]])
; CHECK: @result(i1 true, i32 1, i32 1)
; CHECK: @given(i32 [[#0x503]])
; CHECK: @result(i1 false, i32 1, i32 0)
define void @commit_triangle() {
  %q = call i32 @rl.query.allocate(i32 0)
  call void @start(i32 %q, i32 0, float 1.0)
  call void @proceed(i32 %q, i32 u0x3)
  call void @rl.query.commit_triangle(i32 %q)
  call void @proceed(i32 %q, i32 u0x503)
  call void @proceed(i32 %q, i32 u0x1ff)
  ret void
}

; The procedural hit replaces a triangle.
; CHECK-LABEL: @commit_procedural(
; CHECK: @distance(float 2.500000e+00)
; CHECK: @given(i32 [[#0x1602]])
define void @commit_procedural() {
  %q = call i32 @rl.query.allocate(i32 0)
  call void @start(i32 %q, i32 0, float 1.0)
  call void @proceed(i32 %q, i32 u0x503)
  call void @rl.query.commit_procedural(i32 %q, float 2.5)
  %t = call float @rl.query.value.f32(i32 %q, i32 3, i32 0, i1 true)
  call void @distance(float %t)
  call void @proceed(i32 %q, i32 u0x2ff)
  ret void
}

; CHECK-LABEL: @first_hit(
; CHECK: @given(i32 [[#0x800]])
; CHECK: @given(i32 [[#0x19ff]])
; CHECK: @result(i1 false, i32 1, i32 0)
define void @first_hit() {
  %q = call i32 @rl.query.allocate(i32 4)
  call void @start(i32 %q, i32 0, float 1.0)
  call void @proceed(i32 %q, i32 u0x803)
  call void @rl.query.commit_triangle(i32 %q)
  call void @proceed(i32 %q, i32 u0x803)
  ret void
}

; CHECK-LABEL: @abort_then_commit(
; CHECK: @given(i32 0)
; CHECK: @given(i32 [[#0x11ff]])
; CHECK: @result(i1 false, i32 1, i32 0)
define void @abort_then_commit() {
  %q = call i32 @rl.query.allocate(i32 0)
  call void @start(i32 %q, i32 0, float 1.0)
  call void @proceed(i32 %q, i32 u0x3)
  call void @rl.query.abort(i32 %q)
  call void @rl.query.commit_triangle(i32 %q)
  call void @proceed(i32 %q, i32 u0x3)
  ret void
}

; CHECK-LABEL: @commit_without_a_candidate(
; CHECK: @given(i32 0)
; CHECK: @given(i32 [[#0xff]])
; CHECK: @result(i1 false, i32 0, i32 0)
define void @commit_without_a_candidate() {
  %q = call i32 @rl.query.allocate(i32 0)
  call void @start(i32 %q, i32 0, float 1.0)
  call void @rl.query.commit_triangle(i32 %q)
  call void @proceed(i32 %q, i32 u0xff)
  call void @rl.query.commit_procedural(i32 %q, float 1.0)
  call void @proceed(i32 %q, i32 u0x3)
  ret void
}

; CHECK-LABEL: @initialised_again(
; CHECK: @given(i32 [[#0x800]])
; CHECK: @distance(float 1.000000e+00)
; CHECK: @distance(float 7.000000e+00)
; CHECK: @distance(float 1.000000e+02)
; CHECK: @given(i32 0)
define void @initialised_again() {
  %q = call i32 @rl.query.allocate(i32 0)
  call void @start(i32 %q, i32 4, float 1.0)
  call void @proceed(i32 %q, i32 u0xc03)
  call void @rl.query.commit_procedural(i32 %q, float 2.5)
  %old = call float @rl.query.value.f32(i32 %q, i32 0, i32 0, i1 false)
  call void @start(i32 %q, i32 0, float 7.0)
  %new = call float @rl.query.value.f32(i32 %q, i32 0, i32 0, i1 false)
  %t = call float @rl.query.value.f32(i32 %q, i32 3, i32 0, i1 true)
  call void @distance(float %old)
  call void @distance(float %new)
  call void @distance(float %t)
  call void @proceed(i32 %q, i32 u0xff)
  ret void
}

declare void @given(i32) memory(inaccessiblemem: readwrite)
declare void @result(i1, i32, i32) memory(inaccessiblemem: readwrite)
declare void @distance(float) memory(inaccessiblemem: readwrite)

; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='check-steps,check-barriers,check-queries' | FileCheck %s

; CHECK-LABEL: @short_loop
; CHECK-NOT: @rl.host
; CHECK: ret void
define void @short_loop() "rl.stage"="compute" {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 16
  br i1 %again, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @irreducible
; CHECK: @rl.host({{.*}}, i32 %limit)
; CHECK-NEXT: ret void
define void @irreducible() "rl.stage"="compute" {
  %id = call i32 @rl.builtin(i32 0, i32 0)
  %odd = trunc i32 %id to i1
  br i1 %odd, label %ping, label %pong
ping:
  br label %pong
pong:
  br label %ping
}

; The second barrier's share is 2049, which six invocations add.
; CHECK: define void @barriers() [[BARRIERS:#[0-9]+]]
; CHECK: atomicrmw add ptr %{{.*}}, i32 1
; CHECK-NEXT: @rl.barrier
; CHECK: icmp ne i32 %{{.*}}, 6
; CHECK: atomicrmw add ptr %{{.*}}, i32 2049
; CHECK: icmp ne i32 %{{.*}}, 12294
define void @barriers() "rl.stage"="compute" "rl.workgroup-size"="3,2,1" "rl.workgroup-memory"="4" {
  call void @rl.barrier()
  call void @rl.barrier()
  ret void
}

; CHECK-LABEL: @partial_workgroups
; CHECK-NEXT: @rl.barrier
define void @partial_workgroups() "rl.stage"="compute" "rl.partial-workgroups" {
  call void @rl.barrier()
  ret void
}

; The host sees the query's own flags too, and decides on the structure. A commit needs a triangle.
; CHECK-LABEL: @query
; CHECK: @rl.host({{.*}}, i64 256, i32 1, i32 5, float
; CHECK: [[STRUCTURE:%.*]] = select i1 %{{.*}}, i64 256, i64 0
; CHECK: @rl.query.initialize(i32 %q, i64 [[STRUCTURE]],
; CHECK: [[IS_TRIANGLE:%.*]] = icmp ne i32
; CHECK: @rl.host
; CHECK: br i1 [[IS_TRIANGLE]]
; CHECK: @rl.query.commit_triangle
define void @query() "rl.stage"="compute" "rl.query-rules"="vulkan" {
  %q = call i32 @rl.query.allocate(i32 4)
  call void @rl.query.initialize(i32 %q, i64 256, i32 1, i32 255, float 0.0, float 0.0, float 0.0, float 0.0, float 1.0, float 1.0, float 1.0, float 9.0)
  call void @rl.query.commit_triangle(i32 %q)
  ret void
}

declare i32 @rl.query.allocate(i32)
declare void @rl.query.initialize(i32, i64, i32, i32, float, float, float, float, float, float, float, float)
declare void @rl.query.commit_triangle(i32)

; CHECK: [[BARRIERS]] = {{.*}} "rl.workgroup-memory"="16"

; RUN: raylathe-opt %s -passes='function(opencl-merge-traversals)' | FileCheck %s

declare void @intel_ray_query_start_traversal(ptr)
declare void @intel_ray_query_sync(ptr)
declare i1 @intel_is_traversal_done(ptr)

; CHECK-LABEL: @loop(
; CHECK-NEXT: br label %test
; CHECK: test:
; CHECK-NEXT: @intel_ray_query_start_traversal
; CHECK-NEXT: @intel_ray_query_sync
; CHECK: body:
; CHECK-NEXT: br label %test
define void @loop(ptr %query) {
  call void @intel_ray_query_start_traversal(ptr %query)
  call void @intel_ray_query_sync(ptr %query)
  br label %test
test:
  %done = call i1 @intel_is_traversal_done(ptr %query)
  br i1 %done, label %end, label %body
body:
  call void @intel_ray_query_start_traversal(ptr %query)
  call void @intel_ray_query_sync(ptr %query)
  br label %test
end:
  ret void
}

; CHECK-LABEL: @two_queries(
; CHECK: end:
; CHECK-NEXT: ret void
define void @two_queries(ptr %a, ptr %b, i1 %which) {
  br i1 %which, label %left, label %right
left:
  call void @intel_ray_query_start_traversal(ptr %a)
  br label %end
right:
  call void @intel_ray_query_start_traversal(ptr %b)
  br label %end
end:
  ret void
}

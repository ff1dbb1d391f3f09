; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes=check-addresses | FileCheck %s

; CHECK-LABEL: @neighbours_share_a_check
; CHECK: @rl.host({{.*}}, i64 12, i1 false, i32 0)
; CHECK: [[BASE:%.*]] = select i1 %answer, ptr %base, ptr
; CHECK: [[THIRD:%.*]] = getelementptr i8, ptr [[BASE]], i64 8
; CHECK: %first = load i32, ptr [[BASE]]
; CHECK: %second = load i32, ptr [[THIRD]]
; CHECK: @rl.host({{.*}}, i64 4, i1 true, i32 1)
define void @neighbours_share_a_check() "rl.stage"="miss" {
  %address = call i64 @rl.root.local.i64(i32 0)
  %base = inttoptr i64 %address to ptr
  %field = getelementptr i8, ptr %base, i64 8
  %first = load i32, ptr %base
  %second = load i32, ptr %field
  store i32 %second, ptr %base
  ret void
}

; CHECK-LABEL: @a_variable_is_no_buffer
; CHECK-NOT: @rl.host
; CHECK: ret void
define void @a_variable_is_no_buffer() "rl.stage"="compute" {
  %variable = alloca i32
  %address = ptrtoint ptr %variable to i64
  %again = inttoptr i64 %address to ptr
  store i32 1, ptr %again
  ret void
}

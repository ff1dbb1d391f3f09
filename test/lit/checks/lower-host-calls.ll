; RUN: raylathe-opt %s -passes=lower-host-calls | FileCheck %s --implicit-check-not=@text

@text = private constant [3 x i8] c"hi\00"

; Equal sites share a constant, which ends with the text.
; CHECK: @site = private constant [26 x i8] c"{{.*}}hi", align 4
; CHECK-LABEL: @values_become_words
; CHECK: [[INVOCATION:%.*]] = call ptr @rl.invocation()
; CHECK: call i64 (ptr, ptr, ptr, i32, i32, i32, i32, ...) %{{.*}}(ptr %{{.*}}, ptr @site, ptr [[INVOCATION]], i32 7, i32 8, i32 9, i32 2, i64 1065353216, i64 4294967295)
; CHECK: ptr @site,
define void @values_become_words() "rl.stage"="miss" {
  call i64 (i32, i32, i32, ptr, i32, i32, i32, ...) @rl.host(i32 0, i32 2, i32 0, ptr @text, i32 7, i32 8, i32 9, float 1.0, i32 -1)
  call i64 (i32, i32, i32, ptr, i32, i32, i32, ...) @rl.host(i32 0, i32 2, i32 0, ptr @text, i32 7, i32 8, i32 9)
  ret void
}

declare i64 @rl.host(i32, i32, i32, ptr, i32, i32, i32, ...)

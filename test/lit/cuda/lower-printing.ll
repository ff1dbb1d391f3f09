; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes=lower-printing \
; RUN:   | FileCheck %s --implicit-check-not='call {{.*}}@rl.host' --implicit-check-not=@text

@text = private constant [3 x i8] c"%d\00"

; A record is the invocation, the number of values, the format's hash and the values.
; CHECK: atomicrmw add ptr {{%.+}}, i64 4
; CHECK: store i64 {{%.+}}, ptr
; CHECK: store i64 1, ptr
; CHECK: store i64 {{-?[0-9]+}}, ptr
; CHECK: store i64 42, ptr
define void @prints() "rl.stage"="ray-generation" {
  %x = call i32 @rl.builtin(i32 0, i32 0)
  call i64 (i32, i32, i32, ptr, i32, i32, i32, ...) @rl.host(i32 0, i32 1, i32 0, ptr @text, i32 %x, i32 0, i32 0, i64 42)
  ret void
}

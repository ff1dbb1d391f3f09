; RUN: raylathe-opt %s -passes=inline-all | FileCheck %s --implicit-check-not=define --implicit-check-not=call

; Forty functions that each call the next twice are refused without being expanded.
; RUN: awk 'BEGIN { for (i = 0; i < 40; ++i) \
; RUN:   print "define void @f" i "() { call void @f" i + 1 "() call void @f" i + 1 "() ret void }" }' > %t
; RUN: echo 'declare void @f40() define void @main() "rl.stage"="compute" { call void @f0() ret void }' >> %t
; RUN: not raylathe-opt %t -passes=inline-all 2>&1 | FileCheck %s --check-prefix=HUGE
; HUGE: more than 2000000 instructions once its functions are inlined

@memory = external global i32

; CHECK-LABEL: define void @main(
; CHECK-NEXT: store i32 1,
; CHECK-NEXT: store i32 2,
; CHECK-NEXT: store i32 3,
; CHECK-NEXT: ret void
define void @main() "rl.stage"="compute" {
  call void @outer()
  call void @inner(i32 3)
  ret void
}

define void @outer() noinline {
  call void @inner(i32 1)
  call void @inner(i32 2)
  ret void
}

define void @inner(i32 %value) {
  store i32 %value, ptr @memory
  ret void
}

define void @unused() {
  call void @outer()
  ret void
}

; A function of very many loops has only its first ones optimised.
; RUN: awk 'BEGIN { print "define void @main() {\nbr label %%loop0"; \
; RUN:   for (k = 0; k < 2000; ++k) \
; RUN:     print "loop" k ":\n%%i" k " = phi i32 [ 0, %%" (k ? "loop" k - 1 : 0) " ], [ %%n" k ", %%loop" k " ]\n" \
; RUN:       "%%n" k " = add i32 %%i" k ", 1\n%%c" k " = icmp ult i32 %%n" k ", 9\n" \
; RUN:       "br i1 %%c" k ", label %%loop" k ", label %%loop" k + 1; \
; RUN:   print "loop2000:\nret void\n}" }' | raylathe-opt -passes='function(unroll-hashes)' | FileCheck %s

; CHECK: br i1 %c500, {{.*}} !llvm.loop
; CHECK: br i1 %c550,
; CHECK-NOT: !llvm.loop
; CHECK: ret void

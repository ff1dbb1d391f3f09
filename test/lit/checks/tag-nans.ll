; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='tag-nans,fuse-multiply-add' | FileCheck %s

; Only the result that leaves is tested, and the product is still fused.
; CHECK-LABEL: @arithmetic
; CHECK: %quotient = fdiv
; CHECK-NEXT: %twice = fmul float %quotient, 2.0
; CHECK-NEXT: %square = fmul float %twice, %twice
; CHECK-NEXT: %sum = call float @llvm.fma.f32(float %square, float %a, float %b)
; CHECK-NEXT: fcmp uno float %sum, %sum
; CHECK-NOT: fcmp
; CHECK: br i1
; CHECK: %tagged = phi float [ %sum,
; CHECK-NEXT: store float %tagged
define void @arithmetic(ptr %data) "rl.stage"="callable" "rl.has-callable-data" {
  %a = load volatile float, ptr %data
  %b = load volatile float, ptr %data
  %quotient = fdiv float %a, %b
  %twice = fmul float %quotient, 2.0
  %square = fmul float %twice, %twice
  %product = fmul contract float %square, %a
  %sum = fadd contract float %product, %b
  store float %sum, ptr %data
  ret void
}

; CHECK-LABEL: @only_compared
; CHECK-NOT: br
; CHECK: ret void
define void @only_compared() "rl.stage"="compute" {
  %memory = call ptr @rl.workgroup.memory()
  %a = load float, ptr %memory
  %quotient = fdiv float %a, %a
  %isLess = fcmp olt float %quotient, %a
  store i1 %isLess, ptr %memory
  ret void
}

; CHECK: !"a division (0 / 0 or inf / inf) in the callable shader"
; CHECK: !"a sum of products

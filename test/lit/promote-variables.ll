; RUN: raylathe-opt %s -passes='function(promote-variables<4>)' | FileCheck %s

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @keep(ptr)

; CHECK-LABEL: @fields(
; CHECK-NOT: {{load|store|memset}}
; CHECK: loop:
; CHECK-NEXT: [[FIELD:%.*]] = phi float [ [[MORE:%.*]], %latch ], [ 0.0{{.*}}, %start ]
; CHECK-NEXT: %sum = bitcast float [[FIELD]] to i32
; CHECK-NEXT: %more = add i32 %sum, %x
; CHECK-NEXT: [[MORE]] = bitcast i32 %more to float
; CHECK-NOT: {{load|store}}
; CHECK: fadd float [[MORE]], 0.0
define float @fields(i32 %x, i1 %again) {
start:
  %pair = alloca [2 x i32]
  %second = getelementptr i8, ptr %pair, i64 4
  call void @llvm.memset.p0.i64(ptr %pair, i8 0, i64 8, i1 false)
  br label %loop
loop:
  %sum = load i32, ptr %second
  %more = add i32 %sum, %x
  store i32 %more, ptr %second
  br label %latch
latch:
  br i1 %again, label %loop, label %end
end:
  %bits = load float, ptr %second
  %cleared = load float, ptr %pair
  %result = fadd float %bits, %cleared
  ret float %result
}

; CHECK-LABEL: @left_to_sroa(
; CHECK-COUNT-5: load {{.*}}, ptr %{{indexed|escaping|overlapping|filled|volatile}}
define void @left_to_sroa(i64 %index) {
start:
  %indexed = alloca [2 x i32]
  %escaping = alloca i32
  %overlapping = alloca i32
  %filled = alloca i32
  %volatile = alloca i32
  br label %write
write:
  %element = getelementptr i32, ptr %indexed, i64 %index
  store i32 1, ptr %element
  call void @keep(ptr %escaping)
  %upper = getelementptr i8, ptr %overlapping, i64 2
  store i16 1, ptr %upper
  call void @llvm.memset.p0.i64(ptr %filled, i8 1, i64 4, i1 false)
  store volatile i32 1, ptr %volatile
  br label %read
read:
  %a = load i32, ptr %indexed
  %b = load i32, ptr %escaping
  %c = load i32, ptr %overlapping
  %d = load i32, ptr %filled
  %e = load i32, ptr %volatile
  br label %end
end:
  ret void
}

; CHECK-LABEL: @small(
; CHECK: load i32
define i32 @small() {
  %variable = alloca i32
  store i32 1, ptr %variable
  %value = load i32, ptr %variable
  ret i32 %value
}

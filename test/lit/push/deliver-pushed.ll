; RUN: raylathe-opt %s -passes=deliver-pushed | FileCheck %s
; RUN: raylathe-opt %s -passes='deliver-pushed,function(lower-stops),split<report>' | FileCheck %s --check-prefix=SPLIT

; SPLIT: spills: 0 values

; CHECK-LABEL: define void @main()
; CHECK-NEXT: [[BEFORE:%.*]] = call i32 @rl.pushed(i32 2)
; CHECK-NEXT: bitcast i32 [[BEFORE]] to float
; CHECK: @rl.barrier()
; CHECK-NEXT: %long = call i64 @rl.root.global.i64(i32 3)
; CHECK-NEXT: [[ADDRESS:%.*]] = call i64 @rl.root.global.i64(i32 6)
; CHECK-NEXT: inttoptr i64 [[ADDRESS]] to ptr
; CHECK: [[AFTER:%.*]] = call i32 @rl.pushed(i32 2)
; CHECK-NEXT: [[FLOAT:%.*]] = bitcast i32 [[AFTER]] to float
; CHECK-NEXT: br label %end
; CHECK: phi float [ [[FLOAT]], %then ]
define void @main(<2 x i32> inreg "rl.from-root"="3" %pair, ptr inreg "rl.from-root"="6" %pointer,
                  float inreg "rl.from-block"="2" %word) "rl.stage"="compute" {
  call void (...) @use(float %word)
  call void @rl.barrier()
  %long = bitcast <2 x i32> %pair to i64
  %flag = load i1, ptr %pointer
  br i1 %flag, label %then, label %end
then:
  br label %end
end:
  %chosen = phi float [ %word, %then ], [ 0.0, %0 ]
  call void (...) @use(i64 %long, float %chosen)
  ret void
}

declare void @use(...)
declare void @rl.barrier()

; RUN: raylathe-opt %s -passes=igc-push-analysis | FileCheck %s

; CHECK-LABEL: define void @pairs(
; CHECK-SAME: <2 x i32> inreg "rl.from-root"="3" %root3, i64 inreg "rl.from-root"="4" %root4,
; CHECK-SAME: <2 x i32> inreg "rl.from-root"="7" %root7)
; CHECK-NEXT: [[ODD:%.*]] = bitcast <2 x i32> %root3 to i64
; CHECK-NEXT: [[WHOLE:%.*]] = bitcast <2 x i32> %root7 to i64
; CHECK-NEXT: @use(i64 [[ODD]], i64 %root4, i64 [[WHOLE]])
define void @pairs() "rl.stage"="compute" {
  %odd.pair = call <2 x i32> @rl.root.global.v2i32(i32 3)
  %odd = bitcast <2 x i32> %odd.pair to i64
  %even.pair = call <2 x i32> @rl.root.global.v2i32(i32 4)
  %even = bitcast <2 x i32> %even.pair to i64
  %whole = call i64 @rl.root.global.i64(i32 7)
  call void (...) @use(i64 %odd, i64 %even, i64 %whole)
  ret void
}

; The first reader decides the type. An unused value and a varying index get no parameter.
; CHECK-LABEL: define void @shared(ptr dereferenceable(4) %payload, float inreg "rl.from-root"="1" %root1)
; CHECK-SAME: #[[MISS:[0-9]+]] !dbg ![[SUBPROGRAM:[0-9]+]] !note
; CHECK: [[WORD:%.*]] = bitcast float %root1 to i32, !dbg
; CHECK-NEXT: %indexed = call i32 @rl.root.global.i32(i32 [[WORD]])
; CHECK-NEXT: @use(float %root1, i32 %indexed, ptr %payload)
define void @shared(ptr dereferenceable(4) %payload) "rl.stage"="miss" "rl.has-payload" !dbg !3 !note !{} {
  %unused = call i32 @rl.root.global.i32(i32 0)
  %bits = call i32 @rl.root.global.i32(i32 1)
  %float = bitcast i32 %bits to float
  %word = call i32 @rl.root.global.i32(i32 1), !dbg !4
  %indexed = call i32 @rl.root.global.i32(i32 %word)
  call void (...) @use(float %float, i32 %indexed, ptr %payload)
  ret void
}

; CHECK-LABEL: define i32 @no_entry_point()
; CHECK-NEXT: call i32 @rl.root.global.i32(i32 1)
define i32 @no_entry_point() {
  %word = call i32 @rl.root.global.i32(i32 1)
  ret i32 %word
}

declare void @use(...)
declare i32 @rl.root.global.i32(i32)
declare i64 @rl.root.global.i64(i32)
declare <2 x i32> @rl.root.global.v2i32(i32)

; CHECK: attributes #[[MISS]] = { "rl.has-payload" "rl.stage"="miss" }
; CHECK: ![[SUBPROGRAM]] = distinct !DISubprogram(name: "shared"
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "shared.rmiss", directory: "")
!3 = distinct !DISubprogram(name: "shared", file: !2, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocation(line: 7, scope: !3)

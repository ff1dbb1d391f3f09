; RUN: raylathe-opt %s -passes=split | FileCheck %s

; CHECK: define void @main() {{.*}} !dbg [[ENTRY:![0-9]+]]
; CHECK: define void @main.1() {{.*}} !dbg [[CONTINUATION:![0-9]+]]
; CHECK: store i32 1, {{.*}} !dbg [[LOCATION:![0-9]+]]
; CHECK: [[ENTRY]] = distinct !DISubprogram(name: "main"
; CHECK: [[CONTINUATION]] = distinct !DISubprogram(name: "main"
; CHECK: [[LOCATION]] = !DILocation(line: 7, scope: [[CONTINUATION]])

@memory = external global i32

define void @main() "rl.stage"="compute" !dbg !2 {
  call void @rl.suspend(i32 2), !dbg !DILocation(line: 6, scope: !2)
  store i32 1, ptr @memory, !dbg !DILocation(line: 7, scope: !2)
  ret void
}

declare void @rl.suspend(i32)

!llvm.module.flags = !{!3}
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "shader.comp", directory: "")
!2 = distinct !DISubprogram(name: "main", file: !1, type: !DISubroutineType(types: !{}), unit: !0,
                            spFlags: DISPFlagDefinition)
!3 = !{i32 2, !"Debug Info Version", i32 3}

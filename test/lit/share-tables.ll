; RUN: raylathe-opt %s -passes=share-tables | FileCheck %s

@table = private constant [2 x i32] [i32 5, i32 7], align 8

; CHECK-LABEL: @copies_of_copies(
; CHECK-NEXT: %element = getelementptr i32, ptr @table, i64 %i
; CHECK-NEXT: load
define i32 @copies_of_copies(i64 %i) {
  %first = alloca [2 x i32]
  %second = alloca [2 x i32]
  call void @llvm.memset(ptr %first, i8 0, i64 8, i1 false)
  call void @llvm.memset(ptr %second, i8 0, i64 8, i1 false)
  call void @llvm.memcpy(ptr %first, ptr @table, i64 8, i1 false)
  call void @llvm.memcpy(ptr %second, ptr %first, i64 8, i1 false)
  %element = getelementptr i32, ptr %second, i64 %i
  %value = load i32, ptr %element
  ret i32 %value
}

; CHECK-LABEL: @others_stay(
; CHECK: load i32, ptr %written
; CHECK: load i32, ptr %zeroed_later
; CHECK: load i32, ptr %partly_filled
; CHECK: load i32, ptr %sometimes_filled
define void @others_stay(i1 %c) {
  %written = alloca [2 x i32]
  %zeroed_later = alloca [2 x i32]
  %partly_filled = alloca [2 x i32]
  %sometimes_filled = alloca [2 x i32]
  call void @llvm.memcpy(ptr %written, ptr @table, i64 8, i1 false)
  store i32 1, ptr %written
  call void @llvm.memcpy(ptr %zeroed_later, ptr @table, i64 8, i1 false)
  call void @llvm.memset(ptr %zeroed_later, i8 0, i64 8, i1 false)
  call void @llvm.memcpy(ptr %partly_filled, ptr @table, i64 4, i1 false)
  call void @llvm.memset(ptr %sometimes_filled, i8 0, i64 8, i1 false)
  br i1 %c, label %fill, label %join
fill:
  call void @llvm.memcpy(ptr %sometimes_filled, ptr @table, i64 8, i1 false)
  br label %join
join:
  load i32, ptr %written
  load i32, ptr %zeroed_later
  load i32, ptr %partly_filled
  load i32, ptr %sometimes_filled
  ret void
}


; Reads of the buffer whose descriptor is the given one of the table in root words 0 and 1.

define ptr @descriptor(i64 %index) {
  %address = call i64 @rl.root.global.i64(i32 0)
  %table = inttoptr i64 %address to ptr
  %descriptor = getelementptr [16 x i8], ptr %table, i64 %index
  ret ptr %descriptor
}

define void @word(i64 %index, i32 %offset) {
  %descriptor = call ptr @descriptor(i64 %index)
  %address = call ptr @rl.buffer.address(ptr %descriptor, i32 %offset, i32 4, i1 false)
  %word = load i32, ptr %address, !invariant.load !{}
  call void (...) @use(i32 %word)
  ret void
}

define ptr @row(i64 %index, i32 %offset) {
  %descriptor = call ptr @descriptor(i64 %index)
  %row = call ptr @rl.buffer.address(ptr %descriptor, i32 %offset, i32 16, i1 false)
  ret ptr %row
}

declare void @use(...)
declare i32 @rl.root.global.i32(i32)
declare i64 @rl.root.global.i64(i32)
declare ptr @rl.buffer.address(ptr, i32, i32, i1)

; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='drop-payload-copies' | FileCheck %s

; CHECK-LABEL: @copies_back(
; CHECK-NEXT: %used = load i32, ptr %payload
; CHECK-NOT: {{= load|store}}
; CHECK: store i32 %used, ptr %second
; CHECK-NEXT: ret void
define void @copies_back(ptr dereferenceable(20) %payload) "rl.stage"="miss" "rl.has-payload" {
  %used = load i32, ptr %payload
  %second = getelementptr i8, ptr %payload, i64 4
  %last = getelementptr i8, ptr %payload, i64 16
  %unused = load i32, ptr %last
  store i32 %unused, ptr %last
  store i32 %used, ptr %payload
  store i32 %used, ptr %second
  store i32 %unused, ptr %last
  ret void
}

; CHECK-LABEL: @restores(
; CHECK: store i32 %old
define void @restores(ptr dereferenceable(4) %payload) "rl.stage"="miss" "rl.has-payload" {
  %old = load i32, ptr %payload
  %part = getelementptr i8, ptr %payload, i64 2
  store i16 1, ptr %part
  store i32 %old, ptr %payload
  ret void
}

; CHECK-LABEL: @forwards(
; CHECK: store i32 %old
define void @forwards(ptr dereferenceable(4) %data) "rl.stage"="callable" "rl.has-callable-data" {
  %old = load i32, ptr %data
  call void @rl.call(i32 0, ptr %data)
  store i32 %old, ptr %data
  ret void
}

; CHECK-LABEL: @indexes(
; CHECK: store i32 %old
define void @indexes(ptr dereferenceable(8) %payload) "rl.stage"="miss" "rl.has-payload" {
  %old = load i32, ptr %payload
  %element = getelementptr i8, ptr %payload, i32 %old
  store i8 0, ptr %element
  store i32 %old, ptr %payload
  ret void
}

; CHECK-LABEL: @steps_back(
; CHECK: store i32 1
define void @steps_back(ptr dereferenceable(8) %payload) "rl.stage"="miss" "rl.has-payload" {
  %before = getelementptr i8, ptr %payload, i64 -4
  store i32 1, ptr %before
  ret void
}

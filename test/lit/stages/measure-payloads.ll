; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='measure-payloads' > %t
; RUN: FileCheck %s < %t
; RUN: raylathe-opt %t -passes='lower-ray-stages,function(lower-stops),split' | FileCheck %s --check-prefix=SPLIT

; CHECK: define void @touches_the_start({{.*}}) [[START:#[0-9]+]]
define void @touches_the_start(ptr dereferenceable(100) %payload) "rl.stage"="miss" "rl.has-payload" {
  %field = getelementptr i8, ptr %payload, i64 8
  %word = load i32, ptr %field
  store i32 %word, ptr %payload
  ret void
}

; CHECK: define void @indexes({{.*}}) [[WHOLE:#[0-9]+]]
define void @indexes(ptr dereferenceable(100) %payload) "rl.stage"="miss" "rl.has-payload" {
  %index = load i32, ptr %payload
  %element = getelementptr i8, ptr %payload, i32 %index
  store i8 0, ptr %element
  ret void
}

; CHECK: define void @forwards({{.*}}) [[FORWARDED:#[0-9]+]]
; CHECK: %own = alloca [16 x i8], align 4
; CHECK: @rl.call(i32 0, ptr %own), !rl.payload-room [[SIXTEEN:![0-9]+]]
; CHECK: @rl.call(i32 0, ptr %data), !rl.payload-room [[THIRTY_TWO:![0-9]+]]
; SPLIT-COUNT-2: call void @rl.leave(i32 5, i32 {{[12]}}), !rl.payload-room
define void @forwards(ptr dereferenceable(20) %data) "rl.stage"="callable" "rl.has-callable-data" {
  %own = alloca [12 x i8], align 4
  call void @rl.call(i32 0, ptr %own)
  call void @rl.call(i32 0, ptr %data)
  ret void
}

; CHECK-DAG: [[START]] = {{.*}} "rl.payload-reach"="12"
; CHECK-DAG: [[WHOLE]] = {{.*}} "rl.payload-reach"="100"
; CHECK-DAG: [[FORWARDED]] = {{.*}} "rl.payload-reach"="20"
; CHECK-DAG: [[SIXTEEN]] = !{i32 16}
; CHECK-DAG: [[THIRTY_TWO]] = !{i32 32}

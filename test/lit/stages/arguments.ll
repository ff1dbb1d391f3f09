; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='lower-ray-stages' > %t
; RUN: FileCheck %s < %t

@memory = external global [64 x i32]

; A frame starts with the return site and the caller's depth, the payload's address at 8, the hit kind at 16
; and the attributes at 20.

; CHECK-LABEL: define void @attributes_alone()
; CHECK-SAME: [[LARGEST_ATTRIBUTES:#[0-9]+]]
; CHECK: [[FRAME:%.*]] = call ptr @rl.frame()
; CHECK-NEXT: [[ATTRIBUTES:%.*]] = getelementptr i8, ptr [[FRAME]], i64 20
; CHECK: load i32, ptr [[ATTRIBUTES]]
define void @attributes_alone(ptr %attributes) "rl.stage"="closest-hit" "rl.has-hit-attributes" {
  %word = load i32, ptr %attributes
  ret void
}

; CHECK-LABEL: define void @both()
; CHECK-SAME: [[TWELVE_BYTES:#[0-9]+]]
; CHECK: [[FIELD:%.*]] = getelementptr i8, ptr {{.*}}, i64 8
; CHECK-NEXT: [[PAYLOAD:%.*]] = load ptr, ptr [[FIELD]], {{.*}} !invariant.load
; CHECK: [[ATTRIBUTES:%.*]] = getelementptr i8, ptr {{.*}}, i64 20
; CHECK: %word = load i32, ptr [[ATTRIBUTES]]
; CHECK-NEXT: store i32 %word, ptr [[PAYLOAD]]
define void @both(ptr %payload, ptr dereferenceable(12) %attributes)
    "rl.stage"="closest-hit" "rl.has-payload" "rl.has-hit-attributes" {
  %word = load i32, ptr %attributes
  store i32 %word, ptr %payload
  ret void
}

; CHECK-LABEL: define void @callable()
; CHECK-SAME: [[CALLABLE:#[0-9]+]]
; CHECK: [[FIELD:%.*]] = getelementptr i8, ptr {{.*}}, i64 8
; CHECK-NEXT: [[DATA:%.*]] = load ptr, ptr [[FIELD]]
; CHECK: store i32 1, ptr [[DATA]]
define void @callable(ptr %data) "rl.stage"="callable" "rl.has-callable-data" {
  store i32 1, ptr %data
  ret void
}

; The caller cannot know that the payload is unused.
; CHECK: define void @miss() [[MISS:#[0-9]+]]
define void @miss() "rl.stage"="miss" {
  ret void
}

; CHECK: define void @ray_generation() [[RAY_GENERATION:#[0-9]+]]
define void @ray_generation() "rl.stage"="ray-generation" {
  ret void
}

; A candidate's frame holds the attributes of the hit so far, whichever group reported them.
; CHECK: define void @intersection() [[INTERSECTION:#[0-9]+]]
define void @intersection() "rl.stage"="intersection" {
  ret void
}

; CHECK-DAG: [[LARGEST_ATTRIBUTES]] = { "rl.argument-size"="52" "rl.stage"="closest-hit" }
; CHECK-DAG: [[TWELVE_BYTES]] = { "rl.argument-size"="32" "rl.stage"="closest-hit" }
; CHECK-DAG: [[CALLABLE]] = { "rl.argument-size"="16" "rl.stage"="callable" }
; CHECK-DAG: [[MISS]] = { "rl.argument-size"="16" "rl.stage"="miss" }
; CHECK-DAG: [[RAY_GENERATION]] = { "rl.argument-size"="0" "rl.stage"="ray-generation" }
; CHECK-DAG: [[INTERSECTION]] = { "rl.argument-size"="52" "rl.stage"="intersection" }

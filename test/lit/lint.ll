; Each part but the first breaks one rule, and holds the message that it expects.
; RUN: rm -rf %t && split-file %s %t
; RUN: raylathe-opt %t/valid.ll
; DEFINE: %{refuse} = sh -c 'not raylathe-opt "$0" 2>&1 | FileCheck "$0"'
; RUN: %{refuse} %t/unknown-operation.ll
; RUN: %{refuse} %t/signature.ll
; RUN: %{refuse} %t/overload.ll
; RUN: %{refuse} %t/address.ll
; RUN: %{refuse} %t/variable-operand.ll
; RUN: %{refuse} %t/builtin.ll
; RUN: %{refuse} %t/component.ll
; RUN: %{refuse} %t/descriptor-part.ll
; RUN: %{refuse} %t/access-size.ll
; RUN: %{refuse} %t/attribute-size.ll
; RUN: %{refuse} %t/scan-type.ll
; RUN: %{refuse} %t/cluster.ll
; RUN: %{refuse} %t/query-hit-kind.ll
; RUN: %{refuse} %t/ray-value-type.ll
; RUN: %{refuse} %t/barrier-stage.ll
; RUN: %{refuse} %t/stage-of-callee.ll
; RUN: %{refuse} %t/missing-parameter.ll
; RUN: %{refuse} %t/foreign-parameter.ll
; RUN: %{refuse} %t/workgroup.ll
; RUN: %{refuse} %t/recursion.ll
; RUN: %{refuse} %t/indirect.ll
; RUN: %{refuse} %t/variable-size.ll

;--- valid.ll
define void @main(ptr %payload, ptr %attributes) "rl.stage"="closest-hit" "rl.has-payload" "rl.has-hit-attributes" {
  call void @helper()
  call void @helper()
  ret void
}
define void @helper() {
  call i32 @rl.incoming.value.i32(i32 18, i32 0)
  ret void
}
declare i32 @rl.incoming.value.i32(i32, i32)

;--- unknown-operation.ll
; CHECK: error: rl.teleport: unknown operation
declare void @rl.teleport()

;--- signature.ll
; CHECK: error: rl.barrier: the type must follow the signature v:
declare i32 @rl.barrier()

;--- overload.ll
; CHECK: error: rl.root.global.i32: with this type the name must be rl.root.global.f32
declare float @rl.root.global.i32(i32)

;--- address.ll
; CHECK: error: rl.barrier: an operation can only be called, with its own type
@pointer = global ptr @rl.barrier
declare void @rl.barrier()

;--- variable-operand.ll
; CHECK: error: main: operand 1 of rl.builtin must be a constant
define void @main() "rl.stage"="compute" {
  %x = add i32 1, 1
  call i32 @rl.builtin(i32 0, i32 %x)
  ret void
}
declare i32 @rl.builtin(i32, i32)

;--- builtin.ll
; CHECK: error: main: rl.builtin has an unknown built-in
define void @main() "rl.stage"="compute" {
  call i32 @rl.builtin(i32 1000, i32 0)
  ret void
}
declare i32 @rl.builtin(i32, i32)

;--- component.ll
; CHECK: error: main: rl.builtin has a component out of range
define void @main() "rl.stage"="compute" {
  call i32 @rl.builtin(i32 4, i32 1)
  ret void
}
declare i32 @rl.builtin(i32, i32)

;--- descriptor-part.ll
; CHECK: error: main: rl.descriptor has an unknown descriptor part
define void @main() "rl.stage"="compute" {
  call ptr @rl.descriptor(i32 0, i32 0, i32 0, i32 2)
  ret void
}
declare ptr @rl.descriptor(i32, i32, i32, i32)

;--- access-size.ll
; CHECK: error: main: rl.buffer.address has a size out of range
define void @main() "rl.stage"="compute" {
  call ptr @rl.buffer.address(ptr null, i32 0, i32 4097, i1 false)
  ret void
}
declare ptr @rl.buffer.address(ptr, i32, i32, i1)

;--- attribute-size.ll
; CHECK: error: main: rl.report_hit has attributes that are too large
define void @main() "rl.stage"="intersection" {
  call i1 @rl.report_hit(float 1.0, i32 0, ptr null, i32 36)
  ret void
}
declare i1 @rl.report_hit(float, i32, ptr, i32)

;--- scan-type.ll
; CHECK: error: main: rl.subgroup.scan has the wrong type for its operator
define void @main() "rl.stage"="compute" {
  call float @rl.subgroup.scan.f32(float 1.0, i32 8, i32 0, i32 0)
  ret void
}
declare float @rl.subgroup.scan.f32(float, i32, i32, i32)

;--- cluster.ll
; CHECK: error: main: rl.subgroup.scan has a cluster size that is no power of two
define void @main() "rl.stage"="compute" {
  call i32 @rl.subgroup.scan.i32(i32 1, i32 0, i32 0, i32 3)
  ret void
}
declare i32 @rl.subgroup.scan.i32(i32, i32, i32, i32)

;--- query-hit-kind.ll
; CHECK: error: main: rl.query.value has an unknown ray value
define void @main() "rl.stage"="compute" {
  call i32 @rl.query.value.i32(i32 0, i32 18, i32 0, i1 true)
  ret void
}
declare i32 @rl.query.value.i32(i32, i32, i32, i1)

;--- ray-value-type.ll
; CHECK: error: main: rl.incoming.value has the wrong type for its ray value
define void @main() "rl.stage"="miss" {
  call i32 @rl.incoming.value.i32(i32 3, i32 0)
  ret void
}
declare i32 @rl.incoming.value.i32(i32, i32)

;--- barrier-stage.ll
; CHECK: error: main: rl.barrier is not allowed in ray-generation shaders
define void @main() "rl.stage"="ray-generation" {
  call void @rl.barrier()
  ret void
}
declare void @rl.barrier()

;--- stage-of-callee.ll
; CHECK: error: helper: rl.ignore_hit is not allowed in miss shaders
define void @main() "rl.stage"="miss" {
  call void @helper()
  ret void
}
define void @helper() {
  call void @rl.ignore_hit()
  unreachable
}
declare void @rl.ignore_hit()

;--- missing-parameter.ll
; CHECK: error: main: its attributes ask for 1 pointer parameters and no result
define void @main() "rl.stage"="miss" "rl.has-payload" {
  ret void
}

;--- foreign-parameter.ll
; CHECK: error: main: rl.has-payload is not allowed in callable shaders
define void @main(ptr %payload) "rl.stage"="callable" "rl.has-payload" {
  ret void
}

;--- workgroup.ll
; CHECK: error: main: a workgroup must have 1 to 1024 invocations
define void @main() "rl.stage"="compute" "rl.workgroup-size"="65536,65536,1" {
  ret void
}

;--- recursion.ll
; CHECK: error: helper: recursion is not allowed
define void @main() "rl.stage"="compute" {
  call void @helper()
  ret void
}
define void @helper() {
  call void @helper()
  ret void
}

;--- indirect.ll
; CHECK: error: main: only plain, direct calls are allowed
define void @main(ptr %data) "rl.stage"="callable" "rl.has-callable-data" {
  call void %data()
  ret void
}

;--- variable-size.ll
; CHECK: error: main: a variable must have a fixed size
define void @main() "rl.stage"="compute" {
  %count = add i32 1, 1
  %array = alloca i32, i32 %count
  ret void
}

; RUN: raylathe-opt %s -passes='igc-push-analysis<report>' | FileCheck %s

; CHECK-LABEL: vertex shader attributes
; CHECK-NEXT: push mode
; CHECK-NEXT: input 95, interpolation 1 -> varying parameter 1
; CHECK-NOT: ->
define void @attributes(i32 %index) "rl.graphics-stage"="vertex" {
  %last = call float @rl.vertex.input.f32(i32 0, i32 23, i32 3)
  call void (...) @use(float %last)
  %past = call float @rl.vertex.input.f32(i32 0, i32 24, i32 0)
  call void (...) @use(float %past)
  %indexed = call float @rl.vertex.input.f32(i32 0, i32 %index, i32 0)
  call void (...) @use(float %indexed)
  %again = call i32 @rl.vertex.input.i32(i32 0, i32 23, i32 3)
  call void (...) @use(i32 %again)
  ret void
}

; CHECK-LABEL: vertex shader unpacked
; CHECK-NEXT: push mode
; CHECK-NEXT: input 0, interpolation 1 -> varying parameter 1
; CHECK-NEXT: input 1, interpolation 1 -> varying parameter 2
; CHECK-NEXT: input 2, interpolation 1 -> varying parameter 0
; CHECK-NOT: ->
define void @unpacked() "rl.graphics-stage"="vertex" "rl.unpacked-inputs" {
  %z = call float @rl.vertex.input.f32(i32 0, i32 0, i32 2)
  call void (...) @use(float %z)
  ret void
}

; CHECK-LABEL: vertex shader instance_indexes_buffer
; CHECK-NEXT: push mode
; CHECK-NEXT: input 5, interpolation 1 -> uniform parameter 1
; CHECK-NOT: ->
define void @instance_indexes_buffer(ptr %descriptor) "rl.graphics-stage"="vertex" "rl.instance-id-input"="5" {
  %id = call i32 @rl.vertex.input.i32(i32 0, i32 1, i32 1)
  %offset = shl i32 %id, 4
  %address = call ptr @rl.buffer.address(ptr %descriptor, i32 %offset, i32 4, i1 false)
  %value = load float, ptr %address, !invariant.load !{}
  call void (...) @use(float %value)
  ret void
}

; CHECK-LABEL: vertex shader instance_indexes_nothing
; CHECK-NEXT: push mode
; CHECK-NEXT: input 5, interpolation 1 -> varying parameter 0
; CHECK-NOT: ->
define void @instance_indexes_nothing() "rl.graphics-stage"="vertex" "rl.instance-id-input"="5" {
  %id = call i32 @rl.vertex.input.i32(i32 0, i32 1, i32 1)
  call void (...) @use(i32 %id)
  ret void
}

; 96 / (3 * 8) is 4 attributes for each control point.
; CHECK-LABEL: hull shader eight_patches
; CHECK-NEXT: push mode
; CHECK-NEXT: input 44, interpolation 1 -> varying parameter 0
; CHECK-NOT: ->
define void @eight_patches() "rl.graphics-stage"="hull" "rl.input-vertices"="3" "rl.input-attributes"="10" "rl.eight-patches" {
  %last = call float @rl.vertex.input.f32(i32 2, i32 3, i32 0)
  call void (...) @use(float %last)
  %past = call float @rl.vertex.input.f32(i32 0, i32 4, i32 0)
  call void (...) @use(float %past)
  ret void
}

; The declared 5, rounded up to 6.
; CHECK-LABEL: hull shader one_patch
; CHECK-NEXT: push mode
; CHECK-NEXT: input 44, interpolation 1 -> uniform parameter 0
; CHECK-NOT: ->
define void @one_patch() "rl.graphics-stage"="hull" "rl.input-vertices"="3" "rl.input-attributes"="5" {
  %last = call float @rl.vertex.input.f32(i32 1, i32 5, i32 0)
  call void (...) @use(float %last)
  %past = call float @rl.vertex.input.f32(i32 0, i32 6, i32 0)
  call void (...) @use(float %past)
  ret void
}

; 96 / 13, rounded down to 6.
; CHECK-LABEL: hull shader many_points
; CHECK-NEXT: push mode
; CHECK-NEXT: input 44, interpolation 1 -> uniform parameter 0
; CHECK-NOT: ->
define void @many_points() "rl.graphics-stage"="hull" "rl.input-vertices"="13" "rl.input-attributes"="10" {
  %last = call float @rl.vertex.input.f32(i32 1, i32 5, i32 0)
  call void (...) @use(float %last)
  %past = call float @rl.vertex.input.f32(i32 0, i32 6, i32 0)
  call void (...) @use(float %past)
  ret void
}

; CHECK-LABEL: hull shader header
; CHECK-NEXT: push mode
; CHECK-NEXT: input 4, interpolation 1 -> uniform parameter 0
; CHECK-NOT: ->
define void @header() "rl.graphics-stage"="hull" "rl.input-vertices"="1" "rl.input-attributes"="2" "rl.has-vertex-header" {
  %header = call float @rl.vertex.input.f32(i32 0, i32 1, i32 0)
  call void (...) @use(float %header)
  %second = call float @rl.vertex.input.f32(i32 0, i32 3, i32 0)
  call void (...) @use(float %second)
  ret void
}

; CHECK-LABEL: hull shader clip_header
; CHECK-NEXT: push mode
; CHECK-NEXT: input 0, interpolation 1 -> uniform parameter 0
; CHECK-NOT: ->
define void @clip_header() "rl.graphics-stage"="hull" "rl.input-vertices"="1" "rl.input-attributes"="2" "rl.has-vertex-header" "rl.has-clip-inputs" {
  %header = call float @rl.vertex.input.f32(i32 0, i32 3, i32 0)
  call void (...) @use(float %header)
  %first = call float @rl.vertex.input.f32(i32 0, i32 4, i32 0)
  call void (...) @use(float %first)
  ret void
}

; CHECK-LABEL: domain shader tessellated
; CHECK-NEXT: push mode
; CHECK-NEXT: input 98, interpolation 1 -> uniform parameter 3
; CHECK-NEXT: input 99, interpolation 1 -> uniform parameter 4
; CHECK-NOT: ->
define void @tessellated() "rl.graphics-stage"="domain" "rl.input-vertices"="3" "rl.input-attributes"="2" {
  %last = call <2 x float> @rl.input.v2f32(i32 24, i32 2, i32 1)
  call void (...) @use(<2 x float> %last)
  %past = call <2 x float> @rl.input.v2f32(i32 25, i32 0, i32 1)
  call void (...) @use(<2 x float> %past)
  %raw = call float @rl.vertex.input.f32(i32 0, i32 0, i32 0)
  call void (...) @use(float %raw)
  %v = call float @rl.tessellation.coordinate(i32 1)
  call void (...) @use(float %v)
  ret void
}

; 3 vertices of 32 words.
; CHECK-LABEL: geometry shader fits
; CHECK-NEXT: push mode
; CHECK-NEXT: input 0, interpolation 1 -> varying parameter 0
; CHECK-NEXT: input 95, interpolation 1 -> varying parameter 1
; CHECK-NOT: ->
define void @fits() "rl.graphics-stage"="geometry" "rl.input-vertices"="3" "rl.input-attributes"="8" {
  %first = call float @rl.vertex.input.f32(i32 0, i32 0, i32 0)
  call void (...) @use(float %first)
  %last = call float @rl.vertex.input.f32(i32 2, i32 7, i32 3)
  call void (...) @use(float %last)
  %no.vertex = call float @rl.vertex.input.f32(i32 3, i32 0, i32 0)
  call void (...) @use(float %no.vertex)
  ret void
}

; 3 vertices of 36 words.
; CHECK-LABEL: geometry shader too_large
; CHECK-NEXT: push mode
; CHECK-NOT: ->
define void @too_large() "rl.graphics-stage"="geometry" "rl.input-vertices"="3" "rl.input-attributes"="9" {
  %first = call float @rl.vertex.input.f32(i32 0, i32 0, i32 0)
  call void (...) @use(float %first)
  ret void
}

; CHECK-LABEL: geometry shader instanced
; CHECK-NEXT: push mode
; CHECK-NEXT: input 0, interpolation 1 -> uniform parameter 0
; CHECK-NOT: ->
define void @instanced() "rl.graphics-stage"="geometry" "rl.input-vertices"="1" "rl.input-attributes"="1" "rl.instanced" {
  %first = call float @rl.vertex.input.f32(i32 0, i32 0, i32 0)
  call void (...) @use(float %first)
  ret void
}

; CHECK-LABEL: fragment shader flat
; CHECK-NEXT: push mode
; CHECK-NEXT: input 120, interpolation 0 -> uniform parameter 0
; CHECK-NOT: ->
define void @flat() "rl.graphics-stage"="fragment" {
  %flat = call half @rl.input.f16(i32 30, i32 0, i32 0)
  call void (...) @use(half %flat)
  %smooth = call float @rl.input.f32(i32 1, i32 0, i32 2)
  call void (...) @use(float %smooth)
  ret void
}

; CHECK-LABEL: define void @attributes(i32 %index, float "rl.from-input"="95" %input95)
; CHECK: @use(float %input95)
; CHECK: bitcast float %input95 to i32

; CHECK-LABEL: define void @tessellated(
; CHECK-SAME: float "rl.from-coordinate"="0" %coordinate0, float "rl.from-coordinate"="1" %coordinate1,
; CHECK-SAME: float "rl.from-coordinate"="2" %coordinate2, float inreg "rl.from-input"="98" %input98,
; CHECK: @use(float %coordinate1)

; CHECK-LABEL: define void @flat(float inreg "rl.from-input"="120" %input120)
; CHECK-NEXT: fptrunc float %input120 to half

declare void @use(...)
declare float @rl.input.f32(i32, i32, i32)
declare half @rl.input.f16(i32, i32, i32)
declare <2 x float> @rl.input.v2f32(i32, i32, i32)
declare float @rl.vertex.input.f32(i32, i32, i32)
declare i32 @rl.vertex.input.i32(i32, i32, i32)
declare float @rl.tessellation.coordinate(i32)
declare ptr @rl.buffer.address(ptr, i32, i32, i1)

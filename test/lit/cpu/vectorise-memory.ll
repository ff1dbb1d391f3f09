; RUN: cat %s %S/../declarations.inc | raylathe-opt -passes='function(lcssa),vectorise<8>,function(adce)' > %t
; RUN: FileCheck %s < %t

; CHECK-LABEL: @neighbouring_words_move_together(
; CHECK-COUNT-8: load <4 x i32>
; CHECK: fadd <8 x float>
; CHECK-COUNT-8: store <2 x i32>
define i32 @neighbouring_words_move_together(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %at.y = getelementptr i8, ptr %frame, i64 4
  %at.w = getelementptr i8, ptr %frame, i64 12
  %x = load float, ptr %frame
  %w = load float, ptr %at.w
  %sum = fadd float %x, %w
  store float %sum, ptr %frame
  store float %x, ptr %at.y
  ret i32 0
}

; CHECK-LABEL: @idle_lanes_follow_no_pointer(
; CHECK: %scratch = alloca
; CHECK: select <8 x i1> {{.*}}, <8 x ptr>
; CHECK-NOT: {{^ *br }}
; CHECK: ret void
define i32 @idle_lanes_follow_no_pointer(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %address = load ptr, ptr %invocation
  %word = load i32, ptr %address
  ret i32 %word
}

; With lanes side by side, a uniform index needs one vector access.
; CHECK-LABEL: @arrays_are_interleaved(
; CHECK: alloca [512 x i8]
; CHECK: %index = load i64
; CHECK-NOT: store {{i32|float}}
; CHECK: store <8 x float>
; CHECK-NOT: load {{i32|float}}
; CHECK: load <8 x float>
define i32 @arrays_are_interleaved(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %array = alloca [16 x float]
  %varying = load float, ptr %invocation
  %index = load i64, ptr %globals
  %element = getelementptr float, ptr %array, i64 %index
  store float %varying, ptr %element
  %first = load float, ptr %array
  %bits = bitcast float %first to i32
  ret i32 %bits
}

; CHECK-LABEL: @mixed_sizes_keep_lanes_apart(
; CHECK: alloca [128 x i8]
; CHECK-COUNT-8: store i8
define i32 @mixed_sizes_keep_lanes_apart(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %array = alloca [4 x i32]
  store i8 1, ptr %array
  %first = load i32, ptr %array
  ret i32 %first
}

; Even at a uniform address, each active lane makes its own.
; CHECK-LABEL: @exchanges_run_lane_by_lane(
; CHECK: @llvm.cttz
; CHECK: atomicrmw xchg ptr %workgroup
; CHECK: insertelement
define i32 @exchanges_run_lane_by_lane(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %old = atomicrmw xchg ptr %workgroup, i32 1 monotonic
  ret i32 %old
}

; CHECK-LABEL: @sums_on_one_address_are_combined(
; CHECK: [[TOTAL:%.*]] = call i32 @llvm.vector.reduce.add
; CHECK-NEXT: atomicrmw add ptr %workgroup, i32 [[TOTAL]]
; CHECK-NOT: {{^ *br }}
; CHECK: ret void
define i32 @sums_on_one_address_are_combined(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %old = atomicrmw add ptr %workgroup, i32 1 monotonic
  ret i32 %old
}

; CHECK-LABEL: @one_thread_needs_no_lock(
; CHECK-NOT: atomicrmw
; CHECK: ret void
define i32 @one_thread_needs_no_lock(ptr %globals, ptr %workgroup, ptr %invocation, ptr %frame) {
  %old = atomicrmw add ptr %frame, i32 1 syncscope("singlethread") monotonic
  ret i32 %old
}

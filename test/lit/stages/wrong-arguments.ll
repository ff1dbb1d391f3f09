; Attributes that disagree with the stage or the parameters are refused before any pass looks for an argument.
; RUN: split-file %s %t
; RUN: not raylathe-opt %t/missing -passes=lower-ray-stages 2>&1 | FileCheck %s --check-prefix=MISSING
; RUN: not raylathe-opt %t/callable -passes=lower-ray-stages 2>&1 | FileCheck %s --check-prefix=CALLABLE
; RUN: not raylathe-opt %t/intersection -passes=lower-ray-stages 2>&1 | FileCheck %s --check-prefix=INTERSECTION

; MISSING: its attributes ask for 2 pointer parameters
; CALLABLE: rl.has-payload is not allowed in callable shaders
; INTERSECTION: rl.has-hit-attributes is not allowed in intersection shaders

;--- missing
define void @main(ptr %payload) "rl.stage"="closest-hit" "rl.has-payload" "rl.has-hit-attributes" {
  ret void
}

;--- callable
define void @main(ptr %payload) "rl.stage"="callable" "rl.has-payload" {
  ret void
}

;--- intersection
define void @main(ptr %attributes) "rl.stage"="intersection" "rl.has-hit-attributes" {
  ret void
}

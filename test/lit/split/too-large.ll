; RUN: not raylathe-opt %s -passes=split 2>&1 | FileCheck %s
; CHECK: the shader needs 2000000 bytes of private memory; the limit is 1048576

define void @main() "rl.stage"="compute" {
  %array = alloca [2000000 x i8]
  ret void
}

declare i32 @rl.query.allocate(i32)
declare void @rl.query.initialize(i32, i64, i32, i32, float, float, float, float, float, float, float, float)
declare i1 @rl.query.proceed(i32)
declare void @rl.query.abort(i32)
declare void @rl.query.commit_triangle(i32)
declare void @rl.query.commit_procedural(i32, float)
declare i32 @rl.query.committed_status(i32)
declare i32 @rl.query.candidate_type(i32)
declare float @rl.query.value.f32(i32, i32, i32, i1)
declare i32 @rl.query.value.i32(i32, i32, i32, i1)

; A short way to initialise a query.
define internal void @start(i32 %query, i32 %flags, float %x) alwaysinline {
  call void @rl.query.initialize(i32 %query, i64 256, i32 %flags, i32 255, float %x, float 2.0, float 3.0,
                                 float 0.5, float 0.0, float 0.0, float 1.0, float 100.0)
  ret void
}

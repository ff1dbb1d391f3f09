// Every value of a ray, in queries and in pipelines.
#include "dxil/fixture.h"

namespace raylathe::test {
namespace {

// Threads 0, 1 and 2 go down through a square, a box and nothing.
constexpr const char* kAim =
    "%f = uitofp i32 %id to float\n%far = fmul float %f, 8.0\n%x = fadd float %far, 0.5\n";
constexpr const char* kRay =
    "float %x, float 0.75, float 4.0, float 0.5, float 0.0, float 0.0, float -1.0, float 9.0";

// The square is twice as wide and lies at z = 1. The ray meets its second triangle at (0.25, 0.75).
TopLevel scene(const Device& device) {
  static constexpr float kBoxes[] = {5, 5, 5, 6, 6, 6, 0, 0, -1, 1, 1, 0};
  static constexpr float kAside[] = {5, 5, 0, 6, 5, 0, 5, 6, 0};
  Triangles square{.vertices = kSquare, .indices = kSquareIndices, .opaque = false};
  Instance first{.model = BottomLevel::build(device, {Triangles{kAside}, square}).value(),
                 .transform = {2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1},
                 .customIndex = 40};
  Instance second = placed(BottomLevel::build(device, {Boxes{kBoxes, false}}).value(), 8);
  second.customIndex = 41;
  second.firstHitGroup = 1;
  return TopLevel::build(device, {first, second}).value();
}

TEST_P(Translation, RayQueries) {
  std::vector<Row> rows = run({text(kAim, R"(
      %q = call i32 @dx.allocateRayQuery(i32 178, i32 64)
      call void @dx.traceRayInline(i32 179, i32 %q, %H %t0, i32 4, i32 255, )",
                                    kRay, R"()
      br label %loop
    loop:
      %found = call i1 @dx.proceed(i32 180, i32 %q)
      br i1 %found, label %candidate, label %done
    candidate:
      %type = call i32 @dx.scalar(i32 185, i32 %q)
      emit i32 call i32 @dx.scalar(i32 201, i32 %q)
      emit i32 call i32 @dx.scalar(i32 202, i32 %q)
      emit i32 call i32 @dx.scalar(i32 203, i32 %q)
      emit i32 call i32 @dx.scalar(i32 204, i32 %q)
      emit i32 call i32 @dx.scalar(i32 214, i32 %q)
      emit float call float @dx.vector(i32 205, i32 %q, i8 0)
      emit float call float @dx.vector(i32 206, i32 %q, i8 2)
      emit float call float @dx.matrix(i32 186, i32 %q, i32 0, i8 3)
      emit float call float @dx.matrix(i32 187, i32 %q, i32 0, i8 0)
      %isBox = icmp eq i32 %type, 1
      br i1 %isBox, label %box, label %triangle
    triangle:
      emit float call float @dx.scalar(i32 199, i32 %q)
      emit float call float @dx.vector(i32 193, i32 %q, i8 1)
      emit i1 call i1 @dx.scalar(i32 191, i32 %q)
      call void @dx.commitTriangle(i32 182, i32 %q)
      br label %loop
    box:
      emit i1 call i1 @dx.scalar(i32 190, i32 %q)
      call void @dx.commitProcedural(i32 183, i32 %q, float 4.5)
      call void @dx.abort(i32 181, i32 %q)
      br label %loop
    done:
      %status = call i32 @dx.scalar(i32 184, i32 %q)
      emit i32 add i32 %status, 0
      emit i32 call i32 @dx.scalar(i32 195, i32 %q)
      emit float call float @dx.vector(i32 196, i32 %q, i8 0)
      emit float call float @dx.vector(i32 197, i32 %q, i8 2)
      emit float call float @dx.scalar(i32 198, i32 %q)
      emit float call float @dx.scalar(i32 200, i32 %q)
      switch i32 %status, label %end [i32 1, label %surface
                                      i32 2, label %hit]
    surface:
      emit float call float @dx.vector(i32 194, i32 %q, i8 0)
      emit i1 call i1 @dx.scalar(i32 192, i32 %q)
      br label %hit
    hit:
      emit i32 call i32 @dx.scalar(i32 207, i32 %q)
      emit i32 call i32 @dx.scalar(i32 208, i32 %q)
      emit i32 call i32 @dx.scalar(i32 209, i32 %q)
      emit i32 call i32 @dx.scalar(i32 210, i32 %q)
      emit i32 call i32 @dx.scalar(i32 215, i32 %q)
      emit float call float @dx.vector(i32 211, i32 %q, i8 2)
      emit float call float @dx.vector(i32 212, i32 %q, i8 2)
      emit float call float @dx.matrix(i32 188, i32 %q, i32 0, i8 0)
      emit float call float @dx.matrix(i32 189, i32 %q, i32 0, i8 3)
      br label %end
    end:)"),
                               {{"t0", kScene}}},
                              8, {{"t0", scene(device)}});
  for (Row& results : rows) std::ranges::replace(results, bitsOf(-0.f), 0);
  EXPECT_EQ(rows[0], row(0, 40, 1, 1, 0, 0.25f, -1.f, 0, 0.5f, /**/ 3.f, 0.5f, true, /**/ 0, /**/ 1, 68, 0.5f,
                         -1.f, 0.5f, 3.f,
                         /**/ 0.25f, true, /**/ 0, 40, 1, 1, 0, 3.f, -1.f, 2.f, 0));
  EXPECT_EQ(rows[1], row(1, 41, 0, 1, 1, 0.5f, -1.f, 8.f, 1.f, /**/ 0, 0, 0, /**/ true, /**/ 2, 68, 8.5f,
                         -1.f, 0.5f, 4.5f,
                         /**/ 0, 0, /**/ 1, 41, 0, 1, 1, 4.f, -1.f, 1.f, -8.f));
  EXPECT_EQ(Row(&rows[2][13], &rows[2][19]), row(0, 68, 16.5f, -1.f, 0.5f, 9.f));
}

Shader stage(Kind kind, const std::string& body, uint32_t firstResult = 0) {
  return Module{.body = body, .slots = {{"t0", kScene}}, .kind = kind, .firstResult = firstResult}
      .read()
      .value();
}

// Appends a decimal digit to the payload's second word.
std::string sign(int digit) {
  return text("%word = getelementptr {i32, i32}, ptr %payload, i32 0, i32 1\n%old = load i32, ptr %word\n",
              "%tens = mul i32 %old, 10\n%new = add i32 %tens, ", digit, "\nstore i32 %new, ptr %word\n");
}

TEST_P(Translation, EveryRayTracingStage) {
  // The payload lies within a larger variable, and the callable data is a whole one.
  Shader camera = stage(kRayGeneration, text(kAim, R"(
    %all = alloca {i32, [2 x i32], i32}
    %payload = getelementptr {i32, [2 x i32], i32}, ptr %all, i32 0, i32 1
    call void @dx.traceRay(i32 157, %H %t0, i32 64, i32 255, i32 0, i32 0, i32 0, )",
                                             kRay, R"(, ptr %payload)
    %word = getelementptr [2 x i32], ptr %payload, i32 0, i32 1
    emit i32 load i32, ptr %word
    emit i32 call i32 @dx.dispatchRaysDimensions(i32 146, i8 0))"));
  Shader closest = stage(kClosestHit, sign(2) + R"(
    call void @dx.callShader(i32 159, i32 0, ptr %payload)
    %both = load <2 x float>, ptr %attributes
    emit float extractelement <2 x float> %both, i32 1
    emit i32 call i32 @dx.instanceID(i32 141)
    emit i32 call i32 @dx.instanceIndex(i32 142)
    emit i32 call i32 @dx.hitKind(i32 143)
    emit i32 call i32 @dx.rayFlags(i32 144)
    emit i32 call i32 @dx.primitiveIndex(i32 161)
    emit i32 call i32 @dx.geometryIndex(i32 213)
    emit float call float @dx.worldRayOrigin(i32 147, i8 0)
    emit float call float @dx.worldRayDirection(i32 148, i8 2)
    emit float call float @dx.objectRayOrigin(i32 149, i8 0)
    emit float call float @dx.objectRayDirection(i32 150, i8 2)
    emit float call float @dx.objectToWorld(i32 151, i32 2, i8 3)
    emit float call float @dx.worldToObject(i32 152, i32 0, i8 0)
    emit float call float @dx.rayTMin(i32 153)
    emit float call float @dx.rayTCurrent(i32 154))",
                         2);
  Shader intersection = stage(kIntersection, R"(
    %found = alloca {float, float}
    %second = getelementptr {float, float}, ptr %found, i32 0, i32 1
    store float 7.0, ptr %second
    emit i1 call i1 @dx.reportHit(i32 158, float 4.25, i32 1, ptr %found)
    call i1 @dx.reportHit(i32 158, float 4.5, i32 2, ptr %found)
    call i1 @dx.reportHit(i32 158, float 4.125, i32 3, ptr %found))",
                              17);
  Shader any = stage(kAnyHit, sign(1) + R"(
      %kind = call i32 @dx.hitKind(i32 143)
      switch i32 %kind, label %accept [i32 1, label %ignore
                                       i32 2, label %end]
    ignore:
      call void @dx.ignoreHit(i32 155)
      unreachable
    end:
      call void @dx.acceptHitAndEndSearch(i32 156)
      unreachable
    accept:)");
  Pipeline pipeline{{camera},
                    {{stage(kMiss, sign(3))}},
                    {{closest, any}, {closest, any, intersection}},
                    {{stage(kCallable, sign(4))}}};
  std::vector<Row> rows = run(Program::create(device, pipeline).value(), 3, 18, {{"t0", scene(device)}});
  EXPECT_EQ(rows[0],
            row(124, 3, 0.5f, 40, 0, 254, 64, 1, 1, 0.5f, -1.f, 0.25f, -1.f, 1.f, 0.5f, 0.5f, 3.f, 0));
  EXPECT_EQ(rows[1],
            row(1124, 3, 7.f, 41, 1, 2, 64, 1, 0, 8.5f, -1.f, 0.5f, -1.f, 0, 1.f, 0.5f, 4.5f, false));
  EXPECT_EQ(rows[2][0], 3);
}

}  // namespace
}  // namespace raylathe::test

; A library for `raylathe run` that shows a scene's triangles. Each function follows the HLSL that it stands for.
;
;   #include "raylathe.hlsl"
;   struct Payload { float3 color; };
;   cbuffer Settings : register(b0) { float3 sky; };

%dx.types.Handle = type { ptr }
%dx.types.CBufRet.f32 = type { float, float, float, float }
%dx.types.CBufRet.i32 = type { i32, i32, i32, i32 }
%Payload = type { <3 x float> }
%Scene = type { i32 }
%Image = type { <4 x float> }
%Frame = type { [4 x <4 x float>], <2 x i32>, i32, i32, float }
%Settings = type { <3 x float> }

@rlScene = external constant %Scene
@rlImage = external constant %Image
@rlFrame = external constant %Frame
@Settings = external constant %Settings

; [shader("raygeneration")] void camera() {
;   Payload payload;
;   TraceRay(rlScene, 0, 0xff, 0, 1, 0, rlCameraRay(DispatchRaysIndex().xy + 0.5), payload);
;   rlImage[DispatchRaysIndex().xy] = float4(payload.color, 1);
; }
; It leaves the ray's direction unnormalised.
define void @camera() {
  %payload = alloca %Payload
  %x = call i32 @dx.op.dispatchRaysIndex.i32(i32 145, i8 0)
  %y = call i32 @dx.op.dispatchRaysIndex.i32(i32 145, i8 1)
  %frame.value = load %Frame, ptr @rlFrame
  %frame = call %dx.types.Handle @dx.op.createHandleForLib.Frame(i32 160, %Frame %frame.value)
  %right = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %frame, i32 0)
  %up = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %frame, i32 1)
  %back = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %frame, i32 2)
  %eye = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %frame, i32 3)
  %size = call %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle %frame, i32 4)
  %lens = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %frame, i32 5)

  %width = extractvalue %dx.types.CBufRet.i32 %size, 0
  %height = extractvalue %dx.types.CBufRet.i32 %size, 1
  %tanHalfFov = extractvalue %dx.types.CBufRet.f32 %lens, 0
  %rows = uitofp i32 %height to float
  %scale = fdiv fast float %tanHalfFov, %rows
  %u = call float @slope(i32 %x, i32 %width, float %scale)
  %v = call float @slope(i32 %y, i32 %height, float %scale)

  %right.x = extractvalue %dx.types.CBufRet.f32 %right, 0
  %up.x = extractvalue %dx.types.CBufRet.f32 %up, 0
  %back.x = extractvalue %dx.types.CBufRet.f32 %back, 0
  %eye.x = extractvalue %dx.types.CBufRet.f32 %eye, 0
  %direction.x = call float @towards(float %right.x, float %up.x, float %back.x, float %u, float %v)

  %right.y = extractvalue %dx.types.CBufRet.f32 %right, 1
  %up.y = extractvalue %dx.types.CBufRet.f32 %up, 1
  %back.y = extractvalue %dx.types.CBufRet.f32 %back, 1
  %eye.y = extractvalue %dx.types.CBufRet.f32 %eye, 1
  %direction.y = call float @towards(float %right.y, float %up.y, float %back.y, float %u, float %v)

  %right.z = extractvalue %dx.types.CBufRet.f32 %right, 2
  %up.z = extractvalue %dx.types.CBufRet.f32 %up, 2
  %back.z = extractvalue %dx.types.CBufRet.f32 %back, 2
  %eye.z = extractvalue %dx.types.CBufRet.f32 %eye, 2
  %direction.z = call float @towards(float %right.z, float %up.z, float %back.z, float %u, float %v)

  %scene.value = load %Scene, ptr @rlScene
  %scene = call %dx.types.Handle @dx.op.createHandleForLib.Scene(i32 160, %Scene %scene.value)
  call void @dx.op.traceRay.Payload(i32 157, %dx.types.Handle %scene, i32 0, i32 255, i32 0, i32 1, i32 0,
    float %eye.x, float %eye.y, float %eye.z, float 0.0,
    float %direction.x, float %direction.y, float %direction.z, float 1.0e9, ptr %payload)

  %color = load <3 x float>, ptr %payload, align 4
  %red = extractelement <3 x float> %color, i32 0
  %green = extractelement <3 x float> %color, i32 1
  %blue = extractelement <3 x float> %color, i32 2
  %image.value = load %Image, ptr @rlImage
  %image = call %dx.types.Handle @dx.op.createHandleForLib.Image(i32 160, %Image %image.value)
  call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %image, i32 %x, i32 %y, i32 undef,
    float %red, float %green, float %blue, float 1.0, i8 15)
  ret void
}

; (2 * pixel + 1 - side) * scale
define internal float @slope(i32 %pixel, i32 %side, float %scale) {
  %twice = shl i32 %pixel, 1
  %centre = add i32 %twice, 1
  %offset = sub i32 %centre, %side
  %real = sitofp i32 %offset to float
  %slope = fmul fast float %real, %scale
  ret float %slope
}

; right * u - up * v - back
define internal float @towards(float %right, float %up, float %back, float %u, float %v) {
  %across = fmul fast float %right, %u
  %down = fmul fast float %up, %v
  %aside = fsub fast float %across, %down
  %towards = fsub fast float %aside, %back
  ret float %towards
}

; [shader("closesthit")] void corners(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
;   payload.color = float3(1 - hit.barycentrics.x - hit.barycentrics.y, hit.barycentrics);
; }
define void @corners(ptr %payload, ptr %hit) {
  %barycentrics = load <2 x float>, ptr %hit, align 4
  %second = extractelement <2 x float> %barycentrics, i32 0
  %third = extractelement <2 x float> %barycentrics, i32 1
  %both = fadd fast float %second, %third
  %first = fsub fast float 1.0, %both
  call void @paint(ptr %payload, float %first, float %second, float %third)
  ret void
}

; [shader("miss")] void background(inout Payload payload) { payload.color = sky; }
define void @background(ptr %payload) {
  %settings.value = load %Settings, ptr @Settings
  %settings = call %dx.types.Handle @dx.op.createHandleForLib.Settings(i32 160, %Settings %settings.value)
  %sky = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %settings, i32 0)
  %red = extractvalue %dx.types.CBufRet.f32 %sky, 0
  %green = extractvalue %dx.types.CBufRet.f32 %sky, 1
  %blue = extractvalue %dx.types.CBufRet.f32 %sky, 2
  call void @paint(ptr %payload, float %red, float %green, float %blue)
  ret void
}

define internal void @paint(ptr %payload, float %red, float %green, float %blue) {
  %r = insertelement <3 x float> undef, float %red, i32 0
  %rg = insertelement <3 x float> %r, float %green, i32 1
  %rgb = insertelement <3 x float> %rg, float %blue, i32 2
  store <3 x float> %rgb, ptr %payload, align 4
  ret void
}

declare i32 @dx.op.dispatchRaysIndex.i32(i32, i8)
declare %dx.types.Handle @dx.op.createHandleForLib.Scene(i32, %Scene)
declare %dx.types.Handle @dx.op.createHandleForLib.Image(i32, %Image)
declare %dx.types.Handle @dx.op.createHandleForLib.Frame(i32, %Frame)
declare %dx.types.Handle @dx.op.createHandleForLib.Settings(i32, %Settings)
declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, %dx.types.Handle, i32)
declare %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32, %dx.types.Handle, i32)
declare void @dx.op.textureStore.f32(i32, %dx.types.Handle, i32, i32, i32, float, float, float, float, i8)
declare void @dx.op.traceRay.Payload(i32, %dx.types.Handle, i32, i32, i32, i32, i32, float, float, float, float,
  float, float, float, float, ptr)

!dx.shaderModel = !{!0}
!dx.resources = !{!1}
!dx.typeAnnotations = !{!6}
!dx.entryPoints = !{!7, !8, !9, !10}

!0 = !{!"lib", i32 6, i32 6}

; The registers t, u, b and s. A record starts with an ID, a variable, a name, a space, a register and a count.
!1 = !{!{!2}, !{!3}, !{!4, !5}, null}
!2 = !{i32 0, ptr @rlScene, !"rlScene", i32 3, i32 0, i32 1, i32 16, i32 0, null}
!3 = !{i32 0, ptr @rlImage, !"rlImage", i32 3, i32 0, i32 1, i32 2, i1 0, i1 0, i1 0, !{i32 0, i32 9}}
!4 = !{i32 0, ptr @rlFrame, !"rlFrame", i32 3, i32 0, i32 1, i32 84, null}
!5 = !{i32 1, ptr @Settings, !"Settings", i32 0, i32 0, i32 1, i32 12, null}
!6 = !{i32 0, %Settings undef, !{i32 12, !{i32 6, !"sky", i32 3, i32 0, i32 7, i32 9}}}

; Tag 8 gives the kind of shader, 6 the size of its payload, and 7 that of its attributes.
!7 = !{null, !"", null, !1, null}
!8 = !{ptr @camera, !"camera", null, null, !{i32 8, i32 7}}
!9 = !{ptr @corners, !"corners", null, null, !{i32 8, i32 10, i32 6, i32 12, i32 7, i32 8}}
!10 = !{ptr @background, !"background", null, null, !{i32 8, i32 11, i32 6, i32 12}}

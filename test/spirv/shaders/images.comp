#version 460
layout(binding = 0, rgba8) uniform image2DArray target;
layout(binding = 1, r32ui) uniform uimageBuffer counters;
layout(binding = 2) uniform sampler2D flats[4];
layout(binding = 3) uniform textureCubeArray cubes;
layout(binding = 4) uniform sampler linear;
layout(binding = 5) uniform isampler3D volume;

vec4 look(sampler2D image, vec3 at) {
  const ivec2 kOffsets[4] = ivec2[](ivec2(0, 1), ivec2(2, 3), ivec2(-1, 0), ivec2(1, 1));
  return textureProjLod(image, at, 1) + textureGradOffset(image, at.xy, at.yz, at.zx, ivec2(1, 2)) +
         textureGatherOffset(image, at.xy, ivec2(at), 2) + textureGatherOffsets(image, at.xy, kOffsets);
}

void main() {
  ivec3 at = ivec3(gl_GlobalInvocationID) % imageSize(target) + textureSize(volume, textureQueryLevels(volume));
  vec4 color = imageLoad(target, at) + texelFetchOffset(volume, at, 1, ivec3(1));
  color += look(flats[at.x], color.xyz) + textureLod(samplerCubeArray(cubes, linear), color, 0);
  imageStore(target, at, color * imageAtomicAdd(counters, at.y, 1));
}

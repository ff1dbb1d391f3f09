#version 460
#extension GL_EXT_demote_to_helper_invocation : require

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform sampler2DShadow depth;
layout(binding = 2, input_attachment_index = 0) uniform subpassInputMS below;

layout(location = 0) in Surface {
  centroid vec2 uv;
  noperspective mat2 frame;
  layout(location = 4, component = 2) flat double weight;
} surface;
layout(location = 5) sample in vec3 list[2];
in float gl_ClipDistance[2];

layout(location = 0) out vec4 colour;
layout(location = 0, index = 1) out vec4 second;

void main() {
  if (gl_ClipDistance[1] > gl_FragCoord.z) discard;
  if (!gl_FrontFacing) demote;
  colour = texture(picture, surface.uv * surface.frame, 1) + subpassLoad(below, gl_SampleID);
  second = vec4(fwidth(textureQueryLod(picture, gl_PointCoord)), textureProj(depth, colour), surface.weight);
  second.xyz += interpolateAtOffset(list[gl_SampleMaskIn[0]], gl_SamplePosition) + interpolateAtSample(list[0], 1);
  gl_FragDepth = float(helperInvocationEXT());
  gl_SampleMask[0] = 3;
}

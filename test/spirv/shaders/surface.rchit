#version 460
#extension GL_EXT_ray_cull_mask : require
#extension GL_EXT_ray_tracing : require
layout(binding = 0) uniform accelerationStructureEXT world;
layout(location = 0) rayPayloadInEXT struct { vec3 color; bool done; } incoming;
layout(location = 1) rayPayloadEXT float shadow;
layout(location = 2) callableDataEXT vec2 data;
layout(shaderRecordEXT) buffer Record { vec3 tints[2]; double weight; };
hitAttributeEXT vec2 weights;

void main() {
  vec3 point = gl_ObjectToWorldEXT * vec4(gl_ObjectRayOriginEXT + gl_HitTEXT * gl_ObjectRayDirectionEXT, 1);
  traceRayEXT(world, gl_IncomingRayFlagsEXT, gl_CullMaskEXT, 0, 1, 2, point, gl_RayTminEXT, gl_WorldRayDirectionEXT, 9, 1);
  data = weights * shadow;
  executeCallableEXT(gl_InstanceCustomIndexEXT + gl_GeometryIndexEXT, 2);
  incoming.color = tints[gl_HitKindEXT & 1] * data.x * float(weight);
  if (!incoming.done) traceRayEXT(world, 0, 0xff, 0, 0, 0, point, 0, vec3(gl_LaunchIDEXT), 9, 0);
}

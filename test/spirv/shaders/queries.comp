#version 460
#extension GL_EXT_ray_query : require
layout(binding = 0) uniform accelerationStructureEXT world;
layout(binding = 1) buffer Data { uvec2 address; vec3 v; uint u; };

void finish(rayQueryEXT q) {
  while (rayQueryProceedEXT(q)) {
    if (rayQueryGetIntersectionTypeEXT(q, false) == 0) rayQueryConfirmIntersectionEXT(q);
    else if (rayQueryGetIntersectionCandidateAABBOpaqueEXT(q)) rayQueryGenerateIntersectionEXT(q, rayQueryGetRayTMinEXT(q));
    else rayQueryTerminateEXT(q);
  }
  v = rayQueryGetIntersectionObjectToWorldEXT(q, true) * vec4(rayQueryGetIntersectionObjectRayOriginEXT(q, true), 1) +
      rayQueryGetWorldRayDirectionEXT(q) * rayQueryGetIntersectionTEXT(q, true);
  if (rayQueryGetIntersectionFrontFaceEXT(q, true)) v.xy = rayQueryGetIntersectionBarycentricsEXT(q, true);
  u = rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(q, true) + rayQueryGetRayFlagsEXT(q) +
      rayQueryGetIntersectionInstanceIdEXT(q, true) + rayQueryGetIntersectionPrimitiveIndexEXT(q, true);
}

void main() {
  rayQueryEXT queries[2];
  rayQueryInitializeEXT(queries[0], world, u, 0xff, v, 0, v.zyx, 9);
  rayQueryInitializeEXT(queries[1], accelerationStructureEXT(address), 0, u, v, 0, v.zyx, 9);
  finish(queries[u]);
}

#version 460
#extension GL_GOOGLE_include_directive : require
// Three mipmapped textures for each material, on the first hit and on its reflection.
#extension GL_EXT_nonuniform_qualifier : require
#include "query.glsl"
#include "resources.glsl"

vec3 layers(Surface s, float travelled) {
  float level = log2(1.0 + 2.0 * travelled);
  uint first = s.material * 3u;
  vec3 base = textureLod(textures[nonuniformEXT(first % 64u)], s.uv, level).rgb;
  vec3 detail = textureLod(textures[nonuniformEXT((first + 1u) % 64u)], s.uv * 2.0, level + 1.0).rgb;
  float wear = textureLod(textures[nonuniformEXT((first + 2u) % 64u)], s.uv.yx, level).a;
  return mix(base, detail, wear);
}

vec3 shade(vec3 direction, inout uint rng, inout uint rays) {
  vec3 origin = view.eye, color = vec3(0.0);
  float travelled = 0.0;
  for (int bounce = 0; bounce < 2; ++bounce) {
    Surface s;
    ++rays;
    if (!intersect(origin, direction, s)) return color + 0.3 * sky(direction);
    travelled += distance(origin, s.position);
    color += layers(s, travelled) * (bounce == 0 ? 0.7 : 0.3);
    origin = above(s);
    direction = reflect(direction, s.normal);
  }
  return color;
}

#version 460
#extension GL_GOOGLE_include_directive : require
// A material graph of about 12,000 SPIR-V instructions, as an exporter writes it: one node after another.
#include "query.glsl"

#define NODE(n)                                                                                  \
  {                                                                                              \
    vec3 tint = materials[(s.material + uint(n)) % 16u].color;                                   \
    float wave = sin(dot(point, vec3(0.7, 1.1, 0.4) + 0.01 * float(n)) + float(n));              \
    float rim = pow(1.0 - 0.9 * abs(dot(normal, direction)), 1.0 + 0.02 * float(n));             \
    if (wave > 0.2) {                                                                            \
      color = mix(color, tint, 0.1 * smoothstep(0.2, 0.9, wave));                                \
      normal = normalize(normal + 0.02 * (wave - 0.2) * cross(normal, tint));                    \
    } else {                                                                                     \
      color += 0.01 * rim * (0.2 - wave) * tint;                                                 \
    }                                                                                            \
    point += 0.01 * wave * normal.yzx;                                                           \
  }
#define FIVE(n) NODE(n) NODE(n + 1) NODE(n + 2) NODE(n + 3) NODE(n + 4)
#define THIRTY(n) FIVE(n) FIVE(n + 5) FIVE(n + 10) FIVE(n + 15) FIVE(n + 20) FIVE(n + 25)

vec3 shade(vec3 direction, inout uint rng, inout uint rays) {
  Surface s;
  ++rays;
  if (!intersect(view.eye, direction, s)) return sky(direction);
  vec3 color = albedo(s), point = s.position, normal = s.normal;
  THIRTY(0) THIRTY(30) THIRTY(60) THIRTY(90) THIRTY(120) FIVE(150) FIVE(155)
  return color;
}

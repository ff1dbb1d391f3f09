#version 460
layout(push_constant) uniform Placement { vec3 offset; float scale; vec4 tint; } placement;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normalIn;
layout(location = 2) in vec2 uvIn;
layout(location = 0) out vec4 tint;
layout(location = 1) out vec2 uv;
layout(location = 2) out vec3 normal;

void main() {
  vec3 seen = position * placement.scale + placement.offset;
  gl_Position = vec4(seen.xy, seen.z - 0.5, seen.z);
  tint = placement.tint;
  uv = uvIn;
  normal = normalIn;
}

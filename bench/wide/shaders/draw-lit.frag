#version 460
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec4 tint;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec3 normal;
layout(location = 0) out vec4 color;

void main() {
  float facing = max(dot(normalize(normal), normalize(vec3(-1, -2, -2))), 0);
  color = vec4(tint.rgb * texture(picture, uv).rgb * (0.2 + facing) + 0.3 * pow(facing, 16), 1);
}

#version 460

// Each instance is a rectangle, in the pixels of a canvas of 16x16.
layout(location = 0) in vec2 corner;
layout(location = 1) in uvec4 sides;
layout(location = 2) in float depth;
layout(location = 3) in vec4 colour;
layout(location = 0) flat out vec4 shade;

void main() {
  gl_Position = vec4(mix(vec2(sides.xy), vec2(sides.zw), corner) / 8 - 1, depth, 1);
  gl_PointSize = 2;
  shade = colour;
}

#version 460
#extension GL_EXT_multiview : require

layout(location = 0) flat in vec4 shade;
layout(location = 0) out vec4 colours[2];

// Each view adds its index to red.
void main() {
  colours[0] = shade + vec4(gl_ViewIndex / 255.0, 0, 0, 0);
  colours[1] = shade.bgra;
}

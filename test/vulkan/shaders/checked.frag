#version 460

layout(location = 0) flat in vec4 shade;
layout(location = 0) out vec4 colour;

// Sound in columns 1 to 4 of rows 0 to 2. The derivative needs helpers beyond those.
void main() {
  float weight = shade[int(gl_FragCoord.x) - 1];
  colour = vec4(dFdx(weight), sqrt(3 - gl_FragCoord.y), 0, 1);
}

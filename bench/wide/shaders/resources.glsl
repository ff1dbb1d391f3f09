// The bindings that follow rtcheck's. The C++ side is in resources.cpp.
layout(binding = 6, rgba32f) uniform image2D noisy;  // colour, and depth in alpha
layout(binding = 7) uniform sampler2D noisyTexture;  // the same image
layout(binding = 8, rgba8) uniform image2D display;
layout(binding = 9) uniform sampler2D textures[64];
layout(binding = 10) buffer Inputs { float inputs[]; };  // one for each pixel
layout(binding = 11) buffer Outputs { float outputs[]; };

struct Light {
  vec3 position;
  float softness;
  vec3 color;
  float power;
};
layout(binding = 12) uniform Lights { Light lights[64]; };

// A path that carries 32 wavelengths: a payload of 336 bytes.
#include "scatter.glsl"

const int BANDS = 8;  // of four wavelengths each

struct Path {
  Bounce bounce;
  uint segment;
  float distance;
  vec4 throughput[BANDS];
  vec4 radiance[BANDS];
};

// From 0 for blue to 1 for red.
vec4 wavelengths(int band) { return (vec4(0.5, 1.5, 2.5, 3.5) + 4.0 * float(band)) / (4.0 * float(BANDS)); }

vec4 spectrum(vec3 color, int band) {
  vec4 w = wavelengths(band);
  return mix(mix(vec4(color.b), vec4(color.g), w), mix(vec4(color.g), vec4(color.r), w), w);
}

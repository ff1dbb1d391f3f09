// A payload of 324 bytes, which carries a spectrum along a path.
const int BANDS = 36;

struct Spectral {
  float throughput[BANDS];
  float radiance[BANDS];
  vec3 origin;
  vec3 direction;
  uint rng;
  uint bounces;
  bool isDone;
};

// Pairs of random numbers that a pixel's samples spread evenly over the unit square.

uint randomState;

uint hash(uint x) {
  x = (x ^ x >> 16) * 0x85ebca6bu;
  x = (x ^ x >> 13) * 0xc2b2ae35u;
  return x ^ x >> 16;
}

void seedRandom(uvec2 pixel) { randomState = hash(pixel.x | pixel.y << 16); }

// The sample's point of a lattice, which each call shuffles and shifts in its own way. The shuffle carries
// only from low bits to high ones, so any 2^n samples from the first make up a whole lattice.
vec2 random2() {
  uint seed = randomState = hash(randomState + 0x9e3779b9u);
  uint point = bitfieldReverse(rlFrame.sampleIndex) + seed;
  point ^= point * 0x3d20adeau;
  point *= seed >> 16 | 1;
  point ^= point * 0x53a22866u;
  return vec2(uvec2(point, point * 182667u + seed * seed) >> 8) / (1 << 24);
}

vec2 randomInDisc(vec2 random) {
  return sqrt(random.x) * vec2(cos(2 * kPi * random.y), sin(2 * kPi * random.y));
}

// Its third axis is `z`.
mat3 basisAround(vec3 z) {
  vec3 x = normalize(cross(z, abs(z.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
  return mat3(x, cross(z, x), z);
}

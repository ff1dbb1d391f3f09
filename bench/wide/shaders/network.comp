#version 460
#extension GL_GOOGLE_include_directive : require
// Shades each hit with a small neural network, whose layers are local arrays.
#include "query.glsl"

const int WIDTH = 16, LAYERS = 3;

float weight(int layer, int row, int column) {
  return materials[(layer * 5 + row + 3 * column) % 16].color[column % 3] - 0.35;
}

vec3 shade(vec3 direction, inout uint rng, inout uint rays) {
  Surface s;
  ++rays;
  if (!intersect(view.eye, direction, s)) return sky(direction);
  float activations[WIDTH], next[WIDTH];
  for (int i = 0; i < WIDTH; ++i) activations[i] = sin(s.position[i % 3] * float(1 + i / 3) + s.normal[i % 3]);
  for (int layer = 0; layer < LAYERS; ++layer) {
    for (int row = 0; row < WIDTH; ++row) {
      float sum = 0.1;
      for (int column = 0; column < WIDTH; ++column) sum += weight(layer, row, column) * activations[column];
      next[row] = max(sum, 0.1 * sum);
    }
    activations = next;
  }
  return 1.0 / (1.0 + exp(-vec3(activations[0], activations[5], activations[10])));
}

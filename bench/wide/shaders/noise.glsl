float lattice(vec3 corner) {
  uvec3 whole = uvec3(ivec3(corner));
  return float(hash(whole.x + 157u * whole.y + 113u * whole.z) >> 8) / 16777216.0;
}

float valueNoise(vec3 point) {
  vec3 corner = floor(point), weights = smoothstep(0.0, 1.0, point - corner);
  float sum = 0.0;
  for (int i = 0; i < 8; ++i) {
    vec3 side = vec3(i & 1, (i >> 1) & 1, i >> 2), share = mix(1.0 - weights, weights, side);
    sum += lattice(corner + side) * share.x * share.y * share.z;
  }
  return sum;
}

// The light of both examples: a low sun and a clear sky.

const float kPi = 3.14159265;
const float kFar = 1e30;

const vec3 kToSun = normalize(vec3(-0.76, 0.43, 0.49));
const float kSunRadius = 0.012;                   // in radians
const vec3 kSunlight = vec3(1, 0.8, 0.56) * 10;  // on a surface that faces it

vec3 sky(vec3 direction) {
  vec3 above = mix(vec3(0.85, 0.8, 0.75), vec3(0.42, 0.55, 0.8), sqrt(max(direction.y, 0)));
  return mix(vec3(0.2, 0.17, 0.14), 0.8 * above, smoothstep(-0.6, 0, direction.y));
}

// Moves a point off its surface, far enough to outweigh rounding.
vec3 lift(vec3 position, vec3 faceNormal, vec3 direction) {
  float gap = 2e-5 * (length(position) + length(rlFrame.cameraToWorld[3].xyz));
  return position + faceNormal * (dot(faceNormal, direction) > 0 ? gap : -gap);
}

// Schlick's approximation of the share that a surface mirrors.
vec3 fresnel(vec3 headOn, float cosine) {
  float x = clamp(1 - cosine, 0, 1);
  return mix(headOn, vec3(1), x * x * x * x * x);
}

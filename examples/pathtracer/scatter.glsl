// A GGX gloss over a matt base, and smooth glass. The normal is z, and directions point away from the surface.

struct Coating {
  vec3 matt;
  vec3 gloss;  // seen head-on
  float alpha;
};

Coating coatingOf(vec3 color, float metallic, float roughness) {
  return Coating(color * (1 - metallic), mix(vec3(0.04), color, metallic), max(roughness * roughness, 0.002));
}

float unmasked(float alpha, float cosine) {
  return 2 * cosine / (cosine + sqrt(mix(cosine * cosine, 1, alpha * alpha)));
}

vec3 mattShare(Coating coating, vec3 toEye) {
  return coating.matt * (1 - fresnel(vec3(0.04), toEye.z) * (1 - coating.alpha));
}

// The share of the light from one direction that goes to the eye, cosine included.
vec3 reflectance(Coating coating, vec3 toEye, vec3 toLight) {
  vec3 halfway = normalize(toEye + toLight);
  float alpha2 = coating.alpha * coating.alpha;
  float spread = dot(halfway.xy, halfway.xy) + halfway.z * halfway.z * alpha2;
  float facets = alpha2 / (kPi * spread * spread);
  float visible = unmasked(coating.alpha, toEye.z) * unmasked(coating.alpha, toLight.z);
  return mattShare(coating, toEye) * toLight.z / kPi +
         fresnel(coating.gloss, dot(halfway, toEye)) * facets * visible / (4 * toEye.z);
}

// Draws a facet in proportion to how much of it the eye sees, from a spherical cap (Dupuy and Benyoub).
vec3 visibleFacet(float alpha, vec3 toEye, vec2 random) {
  vec3 stretched = normalize(vec3(toEye.xy * alpha, toEye.z));
  float z = mix(1, -stretched.z, random.x);
  vec3 facet = stretched + vec3(randomInDisc(vec2(max(1 - z * z, 0), random.y)), z);
  return normalize(vec3(facet.xy * alpha, facet.z));
}

struct Bounce {
  vec3 direction;
  vec3 weight;
  float roughness;
};

Bounce bounceOff(Coating coating, vec3 toEye, vec2 random) {
  vec3 matt = mattShare(coating, toEye);
  float gloss = length(fresnel(coating.gloss, toEye.z)) * mix(1.5, 0.1, coating.alpha);
  float glossChance = gloss / (gloss + length(matt) + 1e-9);
  if (random.x >= glossChance) {
    vec2 disc = randomInDisc(vec2((random.x - glossChance) / (1 - glossChance), random.y));
    return Bounce(vec3(disc, sqrt(max(1 - dot(disc, disc), 0))), matt / (1 - glossChance), 1);
  }
  vec3 facet = visibleFacet(coating.alpha, toEye, vec2(random.x / glossChance, random.y));
  vec3 direction = reflect(-toEye, facet);
  vec3 weight = fresnel(coating.gloss, dot(facet, toEye)) * unmasked(coating.alpha, max(direction.z, 0));
  return Bounce(direction, weight / glossChance, sqrt(coating.alpha));
}

// `ratio` is the refractive index on the eye's side over that on the other.
Bounce crossGlass(vec3 tint, float ratio, vec3 toEye, float random) {
  vec3 refracted = refract(-toEye, vec3(0, 0, 1), ratio);
  float headOn = (1 - ratio) * (1 - ratio) / ((1 + ratio) * (1 + ratio));
  float mirrored = fresnel(vec3(headOn), min(toEye.z, -refracted.z)).x;
  if (random < mirrored) return Bounce(vec3(-toEye.xy, toEye.z), vec3(1), 0);
  return Bounce(refracted, tint, 0);
}

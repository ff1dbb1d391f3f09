#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const int kCount = 3;
layout(constant_id = 1) const bool kFlag = true;
const uint kDerived = kFlag ? uint(kCount) / 2u << 1 : ~0u;
layout(binding = 0) buffer Data {
  vec4 v; ivec4 i; uvec2 u; mat4 m; mat3x2 n; dvec2 d; f16vec2 h; int64_t wide; i8vec4 bytes;
};

void main() {
  v = sin(v) + cos(v) * tan(v) - asin(v) / acos(v) + atan(v, v.yzwx) + sinh(v) + atanh(v) + pow(v, exp2(v)) + log(v);
  v = mix(floor(v), fract(v), step(v, round(v))) + smoothstep(0.0, 2.0, sign(v)) + mod(v, 3.0) + fma(v, v, abs(v));
  v.xyz = refract(normalize(v.xyz), cross(v.xyz, v.wzy), length(v)) + faceforward(v.xyz, v.yzw, reflect(v.zyx, v.xxy));
  v = ldexp(frexp(v, i), i) + modf(v, m[1]) + clamp(inversesqrt(v), radians(v), max(v, 1.0));
  m = inverse(m) * transpose(m) * determinant(m) + outerProduct(v * m, m * v);
  v.xy = n * v.xyz + unpackHalf2x16(u.x) + unpackSnorm2x16(u.y);
  u = uvec2(packUnorm4x8(v), packHalf2x16(v.zw)) / u % kDerived + unpackDouble2x32(d.x);
  i = bitfieldInsert(findMSB(i), bitCount(i), i.x, i.y) + bitfieldExtract(i, 3, i.z) % sign(i) + (findLSB(i) >> i);
  u.x = uaddCarry(u.x, u.y, u.y);
  imulExtended(i.x, i.y, i.z, i.w);
  d = sqrt(d) + ldexp(d, i.xy) + dvec2(h);
  h = exp(h) * f16vec2(bytes.xy);
  wide = wide / int64_t(v.x) + pack64(i.xy) + pack32(bytes);
  if (any(isnan(v)) || all(lessThan(v, v.wzyx)) != isinf(v.x)) v[i.x] = v.wzyx[i.y];
}

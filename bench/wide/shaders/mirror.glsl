struct Reflection {
  vec3 color;
  uint depth;
  uint rays;
};

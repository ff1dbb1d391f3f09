// The procedural scenes. Each is a pure function of its seed. Random numbers are drawn only in separate
// statements or braced lists, whose order of evaluation the language fixes.
#include <functional>
#include <stdexcept>

#include "scene.h"

using std::cos, std::sin;

void fillNormals(Geometry& geometry, size_t firstVertex, size_t firstIndex) {
  std::vector<Vertex>& vertices = geometry.vertices;
  std::vector<Vec3> sums(vertices.size() - firstVertex);
  for (size_t i = firstIndex; i < geometry.indices.size(); i += 3) {
    const uint32_t* corner = &geometry.indices[i];
    Vec3 a = vertices[corner[0]].position;
    Vec3 normal = cross(vertices[corner[1]].position - a, vertices[corner[2]].position - a);
    for (int k = 0; k < 3; ++k) sums[corner[k] - firstVertex] += normal;
  }
  for (size_t i = 0; i < sums.size(); ++i) {
    Vec3& normal = vertices[firstVertex + i].normal;
    if (length(normal) == 0) normal = length(sums[i]) > 0 ? normalize(sums[i]) : Vec3{0, 1, 0};
  }
}

namespace {

constexpr float kTau = 2 * kPi;
constexpr Vec3 kUp{0, 1, 0};

uint32_t scramble(uint32_t x) {
  x = (x ^ x >> 16) * 0x85ebca6bu;
  x = (x ^ x >> 13) * 0xc2b2ae35u;
  return x ^ x >> 16;
}

struct Random {
  uint32_t state;
  uint32_t bits() { return scramble(state += 0x9e3779b9u); }
  float operator()(float low, float high) { return low + (high - low) * float(bits() >> 8) * 0x1p-24f; }
  Vec3 inBall() {
    for (;;) {
      Vec3 p{(*this)(-1, 1), (*this)(-1, 1), (*this)(-1, 1)};
      if (dot(p, p) < 1 && dot(p, p) > 1e-4f) return p;
    }
  }
};

// Value noise summed over octaves, roughly within [-1, 1].
float noise(float x, float y, int octaves, uint32_t seed) {
  float sum = 0, amplitude = 1;
  for (int octave = 0; octave < octaves; ++octave, x *= 2.03f, y *= 2.03f, amplitude *= 0.5f) {
    int i = int(std::floor(x)), j = int(std::floor(y));
    auto at = [&](uint32_t a, uint32_t b) {
      return float(scramble(a * 73856093u + b * 19349663u + seed + octave * 83492791u) >> 8) * 0x1p-23f - 1;
    };
    auto blend = [](float a, float b, float t) { return a + (b - a) * t * t * (3 - 2 * t); };
    sum += amplitude *
           blend(blend(at(i, j), at(i + 1, j), x - i), blend(at(i, j + 1), at(i + 1, j + 1), x - i), y - j);
  }
  return sum * 0.6f;
}

// --- Materials: every scene draws on the same palette.

enum : uint32_t {
  kPlaster,
  kStone,
  kFloor,
  kRed,
  kGreen,
  kBlue,
  kOchre,
  kViolet,
  kTeal,
  kClay,
  kRock,
  kGrass,
  kBark,
  kLeaf,  // four of these
  kMirror = kLeaf + 4,
  kGold,
  kCopper,
  kWater,
  kClear,
  kAmber,
  kLamp
};

std::vector<Material> palette() {
  auto matte = [](Vec3 color, float textured) { return Material{color, kDiffuse, 0.6f, textured}; };
  return {matte({.75f, .75f, .72f}, 0),       matte({.80f, .72f, .58f}, .8f),
          matte({.70f, .68f, .66f}, 1),       matte({.65f, .08f, .06f}, .1f),
          matte({.12f, .50f, .14f}, .1f),     matte({.10f, .20f, .65f}, .1f),
          matte({.80f, .55f, .10f}, .1f),     matte({.40f, .12f, .50f}, .1f),
          matte({.10f, .50f, .52f}, .1f),     matte({.72f, .36f, .20f}, .5f),
          matte({.45f, .42f, .40f}, .4f),     matte({.36f, .42f, .20f}, .5f),
          matte({.33f, .22f, .13f}, .7f),     matte({.18f, .45f, .10f}, .2f),
          matte({.35f, .52f, .10f}, .2f),     matte({.10f, .33f, .14f}, .2f),
          matte({.70f, .36f, .08f}, .2f),     {{.92f, .92f, .92f}, kMetal},
          {{.95f, .72f, .30f}, kMetal, .15f}, {{.90f, .55f, .42f}, kMetal, .35f},
          {{.30f, .42f, .50f}, kMetal, .05f}, {{.98f, .98f, .98f}, kGlass},
          {{.97f, .82f, .55f}, kGlass},       {{22, 19, 15}, kEmissive}};
}

std::vector<uint8_t> makeTexture(uint32_t seed) {
  std::vector<uint8_t> texels;
  for (int y = 0; y < kTextureSize; ++y) {
    for (int x = 0; x < kTextureSize; ++x) {
      int row = y / 32, shifted = (x + row % 2 * 32) % kTextureSize;
      float shade = 0.72f + float(scramble(seed + row * 4 + shifted / 64) % 64) / 320;
      if (y % 32 < 2 || shifted % 64 < 2) shade = 0.4f;
      shade += 0.08f * noise(x / 6.f, y / 6.f, 3, seed);
      float along = (y + 0.5f) / kTextureSize, across = std::abs((x + 0.5f) / kTextureSize - 0.5f);
      float halfWidth = sin(kPi * along) * (0.38f + 0.07f * sin(38 * along));
      for (float value : {shade, shade * 0.97f, shade * 0.92f, 0.5f + 40 * (halfWidth - across)})
        texels.push_back(uint8_t(std::clamp(value, 0.f, 1.f) * 255));
    }
  }
  return texels;
}

// --- Shapes.

Geometry& part(Mesh& mesh, uint32_t material) {
  for (Geometry& geometry : mesh)
    if (geometry.material == material) return geometry;
  return mesh.emplace_back(Geometry{.material = material});
}

// Tessellates `point` over the unit square; the texture repeats `tileU` by `tileV` times.
void patch(Geometry& geometry, uint32_t columns, uint32_t rows, float tileU, float tileV,
           const std::function<Vec3(float, float)>& point) {
  size_t firstVertex = geometry.vertices.size(), firstIndex = geometry.indices.size();
  for (uint32_t j = 0; j <= rows; ++j) {
    for (uint32_t i = 0; i <= columns; ++i) {
      float u = float(i) / columns, v = float(j) / rows;
      geometry.vertices.push_back({point(u, v), u * tileU, {}, v * tileV});
      if (i == columns || j == rows) continue;
      uint32_t a = geometry.vertices.size() - 1, b = a + columns + 1;
      geometry.indices.insert(geometry.indices.end(), {a, a + 1, b + 1, a, b + 1, b});
    }
  }
  fillNormals(geometry, firstVertex, firstIndex);
}

void quad(Geometry& geometry, Vec3 corner, Vec3 a, Vec3 b) {
  patch(geometry, 1, 1, length(a) / 3, length(b) / 3,
        [&](float u, float v) { return corner + a * u + b * v; });
}

void box(Geometry& geometry, Vec3 corner, Vec3 size, float turn = 0) {
  Vec3 edges[] = {Vec3{cos(turn), 0, -sin(turn)} * size.x, kUp * size.y,
                  Vec3{sin(turn), 0, cos(turn)} * size.z};
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 a = edges[(axis + 1) % 3], b = edges[(axis + 2) % 3];
    if (axis == 0) std::swap(a, b);  // keeps the texture's courses level
    quad(geometry, corner, a, b);
    quad(geometry, corner + edges[axis], a, b);
  }
}

// A surface of revolution whose radius depends on the angle and the relative height.
void lathe(Geometry& geometry, Vec3 base, float height, int columns, int rows,
           const std::function<float(float, float)>& radius) {
  patch(geometry, columns, rows, 1, height / 3, [&](float u, float v) {
    float r = radius(u * kTau, v);
    return base + Vec3{r * sin(u * kTau), v * height, r * cos(u * kTau)};
  });
}

void vase(Geometry& geometry, Vec3 base, float height, int columns, int rows) {
  lathe(geometry, base, height, columns, rows,
        [&](float, float v) { return height * (0.2f + 0.11f * sin(v * 6.5f) - 0.03f * v); });
}

// A closed, outward-facing, optionally lumpy ball.
void ball(Geometry& geometry, Vec3 center, float radius, int rows, float lumps = 0, uint32_t seed = 0) {
  patch(geometry, 2 * rows, rows, 1, 1, [&](float u, float v) {
    Vec3 d{sin(v * kPi) * sin(u * kTau), -cos(v * kPi), sin(v * kPi) * cos(u * kTau)};
    return center + d * (radius * (1 + lumps * noise(2 * d.x + d.y, 2 * d.z - d.y, 2, seed)));
  });
}

void tube(Geometry& geometry, int sides, int steps, float startRadius, float endRadius,
          const std::function<Vec3(float)>& curve) {
  patch(geometry, sides, steps, 1, 2, [&](float u, float v) {
    Vec3 tangent = normalize(curve(v + 1e-3f) - curve(v - 1e-3f));
    Vec3 a = normalize(cross(tangent, {0.05f, 0.02f, 1})), b = cross(tangent, a);
    return curve(v) + (a * cos(u * kTau) + b * sin(u * kTau)) * (startRadius + (endRadius - startRadius) * v);
  });
}

void knot(Geometry& geometry, Vec3 center, float size, int sides, int steps) {
  tube(geometry, sides, steps, size * 0.13f, size * 0.13f, [&](float t) {
    float r = 0.62f + 0.25f * cos(3 * kTau * t);
    return center + Vec3{r * cos(2 * kTau * t), r * sin(2 * kTau * t), 0.3f * sin(3 * kTau * t)} * size;
  });
}

// --- Cameras and lights.

void look(View& view, Vec3 eye, Vec3 target, float halfHeight) {
  view.eye = eye;
  view.forward = normalize(target - eye);
  view.right = normalize(cross(view.forward, kUp)) * halfHeight;
  view.up = cross(view.right, view.forward);
}

// The sun is a square light far outside a scene of the given extent.
void daylight(View& view, Vec3 toSun, float extent, float strength = 1, Vec3 center = {}) {
  toSun = normalize(toSun);
  float distance = 10 * extent, side = distance / 25;
  view.lightU = normalize(cross(toSun, kUp)) * side;
  view.lightV = cross(view.lightU, toSun);
  view.lightCorner = center + toSun * distance - (view.lightU + view.lightV) * 0.5f;
  view.lightRadiance = Vec3{3.6f, 3.3f, 2.8f} * (25 * 25 * strength);
  view.horizon = Vec3{.75f, .82f, .92f} * strength;
  view.zenith = Vec3{.25f, .42f, .85f} * strength;
  view.epsilon = extent * 2e-5f;
}

void addOnce(Scene& scene, Mesh& mesh) {
  scene.instances.push_back({uint32_t(scene.meshes.size()), {}});
  scene.meshes.push_back(std::move(mesh));
}

// --- Scenes.

void room(Scene& scene, Random& random) {
  Mesh mesh;
  quad(part(mesh, kFloor), {-3, 0, -3}, {6, 0, 0}, {0, 0, 9});
  quad(part(mesh, kPlaster), {-3, 4, -3}, {6, 0, 0}, {0, 0, 9});
  quad(part(mesh, kStone), {-3, 0, -3}, {6, 0, 0}, {0, 4, 0});
  quad(part(mesh, kPlaster), {-3, 0, 6}, {6, 0, 0}, {0, 4, 0});
  quad(part(mesh, kRed), {-3, 0, -3}, {0, 0, 9}, {0, 4, 0});
  quad(part(mesh, kGreen), {3, 0, -3}, {0, 0, 9}, {0, 4, 0});
  quad(part(mesh, kLamp), {-.8f, 3.99f, -.6f}, {1.6f, 0, 0}, {0, 0, 1.6f});
  box(part(mesh, kMirror), {-2.5f, -.1f, -1.9f}, {1.4f, 2.7f, .7f}, random(.35f, .6f));
  box(part(mesh, kPlaster), {.6f, -.1f, -1.5f}, {1.4f, 1.1f, 1.3f}, random(-.2f, 0));
  knot(part(mesh, kGold), {1.2f, 1.9f, -.8f}, random(.85f, .95f), 12, 160);
  ball(part(mesh, kClear), {random(-1.2f, -.8f), .76f, random(.7f, 1.1f)}, .75f, 26);
  ball(part(mesh, kBlue), {random(.4f, .7f), .4f, random(1.3f, 1.7f)}, .42f, 20, .35f, random.bits());
  vase(part(mesh, kClay), {random(2, 2.3f), -.01f, random(.5f, .9f)}, 1.4f, 36, 26);
  addOnce(scene, mesh);

  View& view = scene.view;
  look(view, {random(-.3f, .3f), 1.9f, 5.7f}, {0, 1.7f, 0}, .42f);
  view.lightCorner = {-.8f, 3.97f, -.6f};
  view.lightU = {1.6f, 0, 0};
  view.lightV = {0, 0, 1.6f};
  view.lightRadiance = scene.materials[kLamp].color;
  view.epsilon = 5e-4f;
  view.aoRadius = 1.5f;
}

// One bay of an arcade along x: a fluted column at `base` and the arch that springs from it.
void bay(Mesh& mesh, Vec3 base) {
  box(part(mesh, kRock), base + Vec3{-.42f, -.05f, -.42f}, {.84f, .4f, .84f});
  box(part(mesh, kRock), base + Vec3{-.42f, 2.85f, -.42f}, {.84f, .2f, .84f});
  lathe(part(mesh, kPlaster), base + kUp * .3f, 2.6f, 60, 18, [](float angle, float v) {
    return .27f - .04f * v + .015f * cos(12 * angle) + .13f * std::pow(2 * v - 1, 12.f);
  });
  auto curve = [&](float t) { return base + Vec3{1.5f - 1.5f * cos(t * kPi), 3 + 1.3f * sin(t * kPi), 0}; };
  patch(part(mesh, kStone), 24, 1, 1.5f, .2f,
        [&](float u, float v) { return curve(u) + Vec3{0, 0, .6f * v - .3f}; });
  for (float side : {-.3f, .3f}) {
    Geometry& wall = part(mesh, kStone);
    size_t first = wall.vertices.size();
    patch(wall, 24, 1, 1, 1, [&](float u, float v) {
      Vec3 p = curve(u);
      return Vec3{p.x, v > 0 ? base.y + 5 : p.y, p.z + side};
    });
    for (size_t i = first; i < wall.vertices.size(); ++i) {
      wall.vertices[i].u = wall.vertices[i].position.x / 3;
      wall.vertices[i].v = wall.vertices[i].position.y / 3;
    }
  }
  patch(part(mesh, kClay), 24, 6, 1, 1,
        [&](float u, float v) { return curve(u) + Vec3{0, .07f * cos(v * kTau), .36f * sin(v * kTau)}; });
}

void drape(Geometry& cloth, Vec3 corner, Vec3 width, float drop, Random& random) {
  Vec3 out = normalize(cross(width, kUp));
  float folds = random(28, 44), phase = random(0, kTau);
  uint32_t seed = random.bits();
  patch(cloth, 64, 36, 1, 1, [&](float u, float v) {
    float ripple = (.03f + .1f * v) * sin(folds * u + phase + 2 * noise(3 * u, 2 * v, 2, seed));
    return corner + width * u + out * ripple - kUp * (drop * v + .25f * sin(u * kPi));
  });
}

void hall(Scene& scene, Random& random) {
  Mesh mesh;
  quad(part(mesh, kFloor), {-18, 0, -7}, {36, 0, 0}, {0, 0, 14});
  for (float side : {-1.f, 1.f}) {
    quad(part(mesh, kStone), {-18, 0, 7 * side}, {36, 0, 0}, {0, 10.2f, 0});
    quad(part(mesh, kStone), {18 * side, 0, -7}, {0, 0, 14}, {0, 10.2f, 0});
    for (float level : {0.f, 5.f}) {
      box(part(mesh, kPlaster), {-18.1f, level + 4.8f, side > 0 ? 2.8f : -7.1f}, {36.2f, .25f, 4.3f});
      for (int i = 0; i < 12; ++i) {
        Vec3 base{-18.f + 3 * i, level > 0 ? 5.02f : 0, 3.3f * side};
        bay(mesh, base);
        if (level > 0) {
          for (int k = 0; k < 5; ++k) vase(part(mesh, kRock), base + Vec3{.7f + .4f * k, 0, 0}, .7f, 8, 6);
          box(part(mesh, kBark), base + Vec3{.2f, .69f, -.14f}, {2.6f, .1f, .28f});
        } else if (i % 3 == 1) {
          const uint32_t finishes[] = {kCopper, kAmber, kGold, kLeaf + 2};
          vase(part(mesh, finishes[i / 3]), base + Vec3{1.5f, -.01f, -.9f * side}, random(1, 1.4f), 40, 28);
        } else {
          Geometry& cloth = part(mesh, kRed + random.bits() % 6);
          drape(cloth, base + Vec3{.3f, 3.1f, 0}, {2.4f, 0, 0}, random(1.9f, 2.6f), random);
        }
      }
    }
  }
  for (int i = 0; i < 4; ++i)
    drape(part(mesh, kRed + i), {-6.f + 6 * i, 9, i % 2 ? -2.9f : .9f}, {0, 0, 2}, random(3, 4), random);
  box(part(mesh, kRock), {-4.6f, -.1f, -.6f}, {1.2f, .8f, 1.2f});
  ball(part(mesh, kMirror), {-4, 1.4f, 0}, .7f, 32);
  ball(part(mesh, kClear), {-9, .51f, random(.6f, 1.2f)}, .5f, 32);
  addOnce(scene, mesh);
  look(scene.view, {-15.5f, 2.1f, random(-1.2f, -.6f)}, {0, 3.6f, 1.2f}, .55f);
  daylight(scene.view, {random(-.4f, -.2f), 1, random(-.36f, -.28f)}, 40, 2);
  scene.view.aoRadius = 3;
}

void terrain(Scene& scene, Random& random) {
  uint32_t seed = random.bits();
  // Ridges on both sides of a winding valley, so that every seed gives a long, grazing view.
  auto height = [&](float x, float z) {
    float away = std::min(std::abs(x - 14 * sin(z / 28)) / 45, 1.f);
    return away * (12 + 22 * (1 - 2 * std::abs(noise(x / 45, z / 45, 2, seed)))) * .8f - 2 +
           (2 + 5 * away) * noise(x / 11, z / 11, 6, seed + 1);
  };
  Mesh mesh;
  patch(part(mesh, kGrass), 720, 720, 70, 70, [&](float u, float v) {
    float x = 200 * u - 100, z = 100 - 200 * v;
    return Vec3{x, height(x, z), z};
  });
  for (int i = 0; i < 900; ++i) {
    float x = random(-60, 60), z = random(-80, 90), radius = random(.3f, 1.4f);
    ball(part(mesh, i % 4 ? kRock : kClay), {x, height(x, z), z}, radius, 6, .5f, random.bits());
  }
  quad(part(mesh, kWater), {-100, 0, -100}, {200, 0, 0}, {0, 0, 200});
  addOnce(scene, mesh);
  look(scene.view, {0, 20, 92}, {0, -4, 20}, .42f);
  daylight(scene.view, {random(.6f, .9f), .7f, random(0, .4f)}, 200);
  scene.view.aoRadius = 15;
}

Mesh tree(uint32_t species, Random& random) {
  Mesh mesh{{.material = kBark}, {.material = kLeaf + species, .alphaTested = true}};
  float height = 6 + .8f * species, spread = 2.6f - .25f * species;
  Vec3 lean = random.inBall() * .5f;
  auto trunk = [&](float t) { return kUp * (height * t - .4f) + lean * (t * t); };
  tube(mesh[0], 10, 8, .24f, .03f, trunk);
  for (int i = 0; i < 24; ++i) {
    float t = .35f + .026f * i, angle = 2.4f * i + random(0, 1), reach = spread * (1.3f - t);
    auto branch = [&](float s) {
      return trunk(t) + Vec3{cos(angle) * s, .5f * s * s + .2f * s, sin(angle) * s} * reach;
    };
    tube(mesh[0], 5, 3, .06f, .01f, branch);
    for (int leaf = 0; leaf < 36; ++leaf) {
      Vec3 stem = branch(random(.35f, 1));
      stem += random.inBall() * .45f;
      Vec3 along = normalize(random.inBall()) * .46f,
           across = normalize(cross(along, random.inBall())) * .34f;
      patch(mesh[1], 1, 1, 1, 1, [&](float u, float v) { return stem + across * (u - .5f) + along * v; });
    }
  }
  return mesh;
}

void forest(Scene& scene, Random& random) {
  uint32_t seed = random.bits();
  auto height = [&](float x, float z) {
    return 2 * noise(x / 30, z / 30, 3, seed) + (110 - z) * (110 - z) / 1800;
  };
  for (uint32_t species = 0; species < 4; ++species) scene.meshes.push_back(tree(species, random));
  for (int i = 0; i < 64 * 64; ++i) {
    int column = i % 64, row = i / 64;
    float x = 3.7f * (column - 32 + random(0, .9f)), z = 3.7f * (row - 32 + random(0, .9f));
    if (std::abs(x) < (z - 70) / 6) continue;  // a clearing in front of the camera
    float turn = random(0, kTau), width = random(.75f, 1.25f);
    Vec3 axis{random(-.08f, .08f), random(.7f, 1.3f), random(-.08f, .08f)};
    scene.instances.push_back({random.bits() % 4,
                               {Vec3{cos(turn), 0, -sin(turn)} * width,
                                axis,
                                Vec3{sin(turn), 0, cos(turn)} * width,
                                {x, height(x, z), z}}});
  }
  Mesh ground;
  patch(part(ground, kGrass), 128, 128, 90, 90, [&](float u, float v) {
    float x = 240 * u - 120, z = 120 - 240 * v;
    return Vec3{x, height(x, z), z};
  });
  addOnce(scene, ground);
  look(scene.view, {0, height(0, 112) + 10, 112}, {0, height(0, 112) + 2, 75}, .45f);
  daylight(scene.view, {random(.3f, .6f), 1, random(.4f, .7f)}, 200);
  scene.view.aoRadius = 4;
}

void spheres(Scene& scene, Random& random) {
  Mesh balls, ground;
  auto add = [&](Vec3 center, float radius) {
    uint32_t material = random.bits() % 4 ? random.bits() % kLamp : kMirror + random.bits() % 6;
    part(balls, material).spheres.push_back({center, radius});
  };
  for (int i = 0; i < 160 * 160; ++i) {
    float radius = random(.08f, .2f);
    int column = i % 160, row = i / 160;
    add({.5f * (column - 80) + random(-.05f, .05f), radius + .005f, .5f * (row - 130) + random(-.05f, .05f)},
        radius);
  }
  for (int swarm = 0; swarm < 12; ++swarm) {
    int column = swarm % 4, row = swarm / 4;
    Vec3 center{8.f * column - 12 + random(-1, 1), random(3.5f, 5.5f), -3 - 9.f * row};
    for (int i = 0; i < 1200; ++i) {
      Vec3 offset = random.inBall() * 3;
      add(center + offset, random(.06f, .18f));
    }
  }
  for (int i = 0; i < 6; ++i)
    part(balls, kMirror + i).spheres.push_back({{2.4f * i - 6, 1.4f, random(2, 5)}, 1});
  quad(part(ground, kFloor), {-70, 0, -100}, {140, 0, 0}, {0, 0, 140});
  addOnce(scene, balls);
  addOnce(scene, ground);
  look(scene.view, {random(-1, 1), 4.5f, 13}, {0, 1.6f, 0}, .42f);
  daylight(scene.view, {random(-.7f, -.4f), 1, random(.4f, .7f)}, 80);
  scene.view.aoRadius = 2;
}

void objFile(Scene& scene, const std::string& path) {
  Mesh mesh = loadObj(path, kLamp);
  Vec3 low = splat(INFINITY), high = splat(-INFINITY);
  for (const Geometry& geometry : mesh) {
    for (const Vertex& vertex : geometry.vertices) {
      Vec3 p = vertex.position;
      low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
      high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
    }
  }
  Vec3 center = mix(low, high, .5f);
  float extent = length(high - low);
  if (!std::isnormal(extent)) throw std::runtime_error("no usable extent in " + path);
  addOnce(scene, mesh);
  look(scene.view, center + Vec3{.45f, .4f, .85f} * extent, center, .42f);
  daylight(scene.view, {.6f, 1, .3f}, extent, 1, center);
  scene.view.aoRadius = extent / 5;
}

}  // namespace

Scene makeScene(const std::string& name, uint32_t seed, float aspect) {
  Random random{scramble(seed)};
  Scene scene{.materials = palette(), .texture = makeTexture(random.bits())};
  if (name == "room")
    room(scene, random);
  else if (name == "hall")
    hall(scene, random);
  else if (name == "terrain")
    terrain(scene, random);
  else if (name == "forest")
    forest(scene, random);
  else if (name == "spheres")
    spheres(scene, random);
  else if (name.ends_with(".obj"))
    objFile(scene, name);
  else
    throw std::runtime_error("unknown scene " + name + " (room, hall, terrain, forest, spheres or FILE.obj)");
  scene.view.right = scene.view.right * aspect;
  return scene;
}

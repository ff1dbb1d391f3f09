#include "drawings.h"

#include <stdexcept>

namespace {

Vec3 tintOf(uint32_t i) { return {0.7f + 0.3f * std::sin(i * 1.0f), 0.7f + 0.3f * std::sin(i * 2.0f), 0.8f}; }

void addGrid(Drawing& drawing, uint32_t columns, uint32_t rows, auto vertexAt) {
  const uint32_t first = drawing.vertices.size();
  for (uint32_t row = 0; row <= rows; ++row)
    for (uint32_t column = 0; column <= columns; ++column)
      drawing.vertices.push_back(vertexAt(float(column) / columns, float(row) / rows));
  for (uint32_t cell = 0; cell < rows * columns; ++cell)
    for (uint32_t corner : {0, 2, 1, 1, 2, 3})
      drawing.indices.push_back(first + (cell / columns + corner / 2) * (columns + 1) + cell % columns +
                                corner % 2);
}

Drawing screens(uint32_t count, bool blends) {
  Drawing drawing{{{{-1, -1, 1}, {}, 0, 0}, {{3, -1, 1}, {}, 2, 0}, {{-1, 3, 1}, {}, 0, 2}}, {0, 1, 2}};
  for (uint32_t i = 0; i < count; ++i) drawing.placements.push_back({{}, 1, tintOf(i), 0.5f});
  drawing.blends = blends;
  return drawing;
}

Drawing balls(uint32_t triangles) {
  constexpr uint32_t kBalls = 12;
  Drawing drawing{.isSolid = true};
  const uint32_t rings = std::sqrt(triangles / kBalls / 4);
  addGrid(drawing, 2 * rings, rings, [](float u, float v) {
    const Vec3 normal{std::sin(kPi * v) * std::cos(2 * kPi * u), -std::cos(kPi * v),
                      std::sin(kPi * v) * std::sin(2 * kPi * u)};
    return Drawing::Vertex{normal * Vec3{9 / 16.0f, 1, 0.5f}, normal, 4 * u, 2 * v};
  });
  for (uint32_t i = 0; i < kBalls; ++i)
    drawing.placements.push_back(
        {{1.7f * (i % 4) - 2.55f, 2 * std::floor(i / 4.0f) - 2, 4 + 0.7f * std::sin(i * 2.4f)},
         1.7f,
         tintOf(i),
         1});
  return drawing;
}

Drawing labels(uint32_t count) {
  constexpr float kWidth = 1 / 128.0f, kHeight = 1 / 40.0f;
  Drawing drawing{.blends = true};
  for (uint32_t letter = 0; letter < 20; ++letter)
    addGrid(drawing, 1, 1, [&](float u, float v) {
      return Drawing::Vertex{{(1.25f * letter + u) * kWidth, v * kHeight, 1}, {}, (letter + u) / 40, v / 24};
    });
  for (uint32_t i = 0; i < count; ++i)
    drawing.placements.push_back(
        {{i % 10 * 26 * kWidth - 1, i / 10 % 80 * kHeight - 1, 0}, 1, tintOf(i), 0.8f});
  return drawing;
}

}  // namespace

Drawing makeDrawing(const std::string& name) {
  const std::string kind = name.substr(0, name.find(':'));
  const uint32_t count = std::stoul(name.substr(kind.size() + 1));
  if (kind == "screen" || kind == "layers") return screens(count, kind == "layers");
  if (kind == "balls") return balls(count);
  if (kind == "labels") return labels(count);
  throw std::runtime_error("there is no drawing named " + name);
}

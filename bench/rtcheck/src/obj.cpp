// Wavefront OBJ: v, vt, vn, f (any polygon, negative indices) and usemtl. MTL files are not read.
#include <array>
#include <charconv>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>

#include "scene.h"

namespace {

using Corner = std::array<int, 3>;  // position, texture coordinate, normal; -1 where absent

Corner parseCorner(const std::string& text, const std::array<std::vector<Vec3>, 3>& attributes) {
  Corner corner{-1, -1, -1};
  std::istringstream fields(text);
  std::string field;
  for (int i = 0; i < 3 && std::getline(fields, field, '/'); ++i) {
    if (field.empty() && i > 0) continue;
    int index = 0, count = int(attributes[i].size());
    std::from_chars(field.data(), field.data() + field.size(), index);
    corner[i] = index < 0 ? count + index : index - 1;
    if (corner[i] < 0 || corner[i] >= count) throw std::runtime_error("bad OBJ face corner " + text);
  }
  return corner;
}

}  // namespace

Mesh loadObj(const std::string& path, uint32_t materialCount) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::array<std::vector<Vec3>, 3> attributes;
  std::map<std::string, uint32_t> materials;
  std::vector<std::map<Corner, uint32_t>> known(materialCount);
  Mesh mesh(materialCount);
  uint32_t material = 0;

  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line.substr(0, line.find('#')));
    std::string word;
    words >> word;
    if (word == "v" || word == "vt" || word == "vn") {
      Vec3 value;
      words >> value.x >> value.y >> value.z;
      if (!words && word != "vt") throw std::runtime_error("bad OBJ line: " + line);
      attributes[word == "v" ? 0 : word == "vt" ? 1 : 2].push_back(value);
    } else if (word == "usemtl") {
      words >> word;
      material = materials.try_emplace(word, materials.size() % materialCount).first->second;
    } else if (word == "f") {
      Geometry& geometry = mesh[material];
      geometry.material = material;
      std::vector<uint32_t> polygon;
      while (words >> word) {
        Corner corner = parseCorner(word, attributes);
        auto get = [&](int i) { return corner[i] < 0 ? Vec3{} : attributes[i][corner[i]]; };
        auto [entry, isNew] = known[material].try_emplace(corner, geometry.vertices.size());
        if (isNew) geometry.vertices.push_back({get(0), get(1).x, get(2), get(1).y});
        polygon.push_back(entry->second);
      }
      for (size_t i = 2; i < polygon.size(); ++i)
        geometry.indices.insert(geometry.indices.end(), {polygon[0], polygon[i - 1], polygon[i]});
    }
  }
  std::erase_if(mesh, [](const Geometry& geometry) { return geometry.indices.empty(); });
  if (mesh.empty()) throw std::runtime_error("no faces in " + path);
  for (Geometry& geometry : mesh) fillNormals(geometry);
  return mesh;
}

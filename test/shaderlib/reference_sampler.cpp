#include "reference_sampler.h"

namespace rl::test {
namespace {

using namespace abi;
using Vector = std::array<double, 3>;

struct Face {
  Vector major, s, t;
};

constexpr Face kFaces[] = {{{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
                           {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
                           {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}};

double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

// s, t and the face.
Vector project(const Vector& direction) {
  int face = 5;
  for (int other = 4; other >= 0; --other)
    if (dot(direction, kFaces[other].major) > dot(direction, kFaces[face].major)) face = other;
  double major = dot(direction, kFaces[face].major);
  return {0.5 * dot(direction, kFaces[face].s) / major + 0.5,
          0.5 * dot(direction, kFaces[face].t) / major + 0.5, static_cast<double>(face)};
}

int wrap(int i, int size, AddressMode mode) {
  auto mod = [](int a, int b) { return a - b * static_cast<int>(std::floor(static_cast<double>(a) / b)); };
  auto mirror = [](int n) { return n >= 0 ? n : -(1 + n); };
  if (mode == kRepeat) return mod(i, size);
  if (mode == kMirroredRepeat) return size - 1 - mirror(mod(i, 2 * size) - size);
  if (mode == kClampToBorder) return std::clamp(i, -1, size);
  return std::clamp(mode == kClampToEdge ? i : mirror(i), 0, size - 1);
}

void addTo(Color& sum, double weight, const Color& color) {
  for (int i = 0; i < 4; ++i) sum[i] += weight * color[i];
}

int floorOf(double value) { return static_cast<int>(std::floor(value)); }

}  // namespace

int ReferenceSampler::dimensions() const {
  return view_.shape == k3D ? 3 : view_.shape == k1D || view_.shape == k1DArray ? 1 : 2;
}

ReferenceSampler::Position ReferenceSampler::locate(const SampleRequest& request, int level) const {
  auto layerOf = [&](float a, uint32_t count) {
    return view_.shape >= k1DArray ? std::clamp<int>(std::lrint(a), 0, static_cast<int>(count) - 1) : 0;
  };
  Vector at{request.at[0], request.at[1], request.at[2]};
  Position position{
      {0.5, 0.5, 0.5}, layerOf(request.at[dimensions()], image_.layout.layers), level, request.reference};
  if (isCube()) {
    at = project(at);
    position.layer = 6 * layerOf(request.at[3], image_.layout.layers / 6) + static_cast<int>(at[2]);
  }
  ImageExtent size = image_.layout.level(level).extent;
  for (int axis = 0; axis < dimensions(); ++axis)
    position.texels[axis] = at[axis] * (sampler_.unnormalized ? 1 : size[axis]) + request.offset[axis];
  return position;
}

// A texel beyond an edge is the one that the cube's centre sees just past that edge.
Color ReferenceSampler::cubeTexel(const Position& position, int i, int j) const {
  int size = static_cast<int>(image_.layout.level(position.level).extent[0]);
  int innerI = std::clamp(i, 0, size - 1), innerJ = std::clamp(j, 0, size - 1);
  if (i != innerI && j != innerJ) {
    Color mean{};
    for (auto [x, y] : {std::pair{innerI, innerJ}, {i, innerJ}, {innerI, j}})
      addTo(mean, 1.0 / 3, cubeTexel(position, x, y));
    return mean;
  }
  auto across = [&](int index) { return std::clamp((2.0 * index + 1) / size - 1, -1.000001, 1.000001); };
  const Face& face = kFaces[position.layer % 6];
  Vector direction;
  for (int axis = 0; axis < 3; ++axis)
    direction[axis] = face.major[axis] + across(i) * face.s[axis] + across(j) * face.t[axis];
  auto [s, t, seen] = project(direction);
  return compare(position, image_.color(floorOf(s * size), floorOf(t * size), 0,
                                        position.layer / 6 * 6 + floorOf(seen), position.level));
}

Color ReferenceSampler::texel(const Position& position, ImageOffset index) const {
  if (isCube()) return cubeTexel(position, index[0], index[1]);
  bool border = false;
  for (int axis = 0; axis < dimensions(); ++axis) {
    auto size = static_cast<int>(image_.layout.level(position.level).extent[axis]);
    index[axis] = wrap(index[axis], size, sampler_.addressMode[axis]);
    border |= index[axis] < 0 || index[axis] == size;
  }
  if (!border)
    return compare(position, image_.color(index[0], index[1], index[2], position.layer, position.level));
  constexpr Color kBorders[] = {{0, 0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1, 1}};
  Color color{0, 0, 0, 1};
  for (int i = 0; i < 4; ++i)
    if (image_.format.bits[i] != 0) color[i] = kBorders[static_cast<int>(sampler_.border) / 2][i];
  return compare(position, color);
}

Color ReferenceSampler::compare(const Position& position, Color color) const {
  if (!position.reference) return color;
  double r = image_.format.isFloat() ? *position.reference : std::clamp(*position.reference, 0.0f, 1.0f),
         d = color[0];
  const bool passes[] = {false, (r < d), r == d, r <= d, (r > d), r != d, r >= d, true};  // by VkCompareOp
  color[0] = passes[sampler_.comparison];
  return color;
}

Color ReferenceSampler::filter(const Position& position, Filter filter) const {
  auto [u, v, w] = position.texels;
  if (filter == Filter::Nearest) {
    auto last = static_cast<int>(image_.layout.level(position.level).extent[0]) - 1;
    if (isCube()) return texel(position, {std::min(floorOf(u), last), std::min(floorOf(v), last), 0});
    return texel(position, {floorOf(u), floorOf(v), floorOf(w)});
  }
  Color sum{};
  for (int corner = 0; corner < 1 << dimensions(); ++corner) {
    ImageOffset index;
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      index[axis] = floorOf(position.texels[axis] - 0.5) + (corner >> axis & 1);
      weight *= 1 - std::abs(position.texels[axis] - 0.5 - index[axis]);
    }
    addTo(sum, weight, texel(position, index));
  }
  return sum;
}

Color ReferenceSampler::swizzle(const Color& color) const {
  Color result = color;
  for (int i = 0; i < 4; ++i) {
    Swizzle source = view_.swizzle[i];
    if (source != kSwizzleIdentity)
      result[i] = source >= kSwizzleR ? color[source - kSwizzleR] : source == kSwizzleOne;
  }
  return result;
}

Color ReferenceSampler::sample(const SampleRequest& request) const {
  double lod = std::clamp<double>(request.lod + sampler_.lodBias, sampler_.minLod, sampler_.maxLod);
  Filter kind = lod <= 0 ? sampler_.magnify : sampler_.minify;
  double level = std::clamp<double>(lod, 0, image_.layout.levels - 1);
  if (sampler_.mipmap == Filter::Nearest) level = std::ceil(level + 0.5) - 1;
  int first = floorOf(level);
  Color sum{};
  addTo(sum, 1 - (level - first), filter(locate(request, first), kind));
  if (level > first) addTo(sum, level - first, filter(locate(request, first + 1), kind));
  return swizzle(sum);
}

Color ReferenceSampler::gather(const SampleRequest& request, int component) const {
  Position position = locate(request, 0);
  int i = floorOf(position.texels[0] - 0.5), j = floorOf(position.texels[1] - 0.5);
  auto at = [&](int x, int y) { return swizzle(texel(position, {x, y, 0}))[component]; };
  return {at(i, j + 1), at(i + 1, j + 1), at(i + 1, j), at(i, j)};
}

}  // namespace rl::test

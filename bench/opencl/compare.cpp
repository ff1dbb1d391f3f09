// Times one ray query as an OpenCL kernel and as a GLSL shader, on cut-out triangles and spheres above a
// terrain, and checks that both find the same hits. Rates are per second of processor time.
#include <raylathe/raylathe.h>

#include <cmath>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <random>

using namespace raylathe;

namespace {

constexpr uint32_t kSide = 512, kRays = kSide * kSide;
constexpr uint32_t kRounds = 15;

struct Hit {
  float t, u, v;
  std::array<uint32_t, 3> name;
  uint32_t frontFace, candidates;
};

std::string contentOf(const char* path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

class Workloads {
 public:
  explicit Workloads(const Device& device) : device_(device) {
    std::vector<float> ground = terrain(), leaves, spheres, boxes;
    for (int i = 0; i < 5000; ++i) {
      float x = spread(1), y = 0.3f + spread(0.2f), z = spread(1);
      for (int corner = 0; corner < 3; ++corner)
        leaves.insert(leaves.end(), {x + spread(0.04f), y + spread(0.04f), z + spread(0.04f)});
    }
    for (int i = 0; i < 2000; ++i) {
      float x = spread(1), y = 0.2f + spread(0.1f), z = spread(1), r = 0.015f + spread(0.005f);
      spheres.insert(spheres.end(), {x, y, z, r});
      boxes.insert(boxes.end(), {x - r, y - r, z - r, x + r, y + r, z + r});
    }
    Geometries triangles{Triangles{.vertices = ground}, Triangles{.vertices = leaves, .opaque = false}};
    shared_["scene"] = TopLevel::build(device, {{BottomLevel::build(device, triangles).value()},
                                                {BottomLevel::build(device, {Boxes{boxes}}).value()}})
                           .value();
    shared_["spheres"] = Buffer::create(device, spheres).value();
  }

  Arguments camera() {
    return rays([](float x, float y) { return std::array{0.f, 1.2f, -1.5f, x / 2, y / 3 - 0.8f, 1.f}; });
  }

  Arguments scattered() {
    return rays([&](float, float) {
      return std::array{spread(1), 0.3f + spread(0.2f), spread(1), spread(1), spread(1), spread(1)};
    });
  }

 private:
  float spread(float reach) { return std::uniform_real_distribution(-reach, reach)(random_); }

  static std::vector<float> terrain() {
    constexpr int kCells = 200;
    std::vector<float> vertices;
    for (int cell = 0; cell < kCells * kCells; ++cell) {
      for (int corner : {0, 1, 3, 0, 3, 2}) {
        int column = cell % kCells + corner % 2, row = cell / kCells + corner / 2;
        float x = 2.f * column / kCells - 1, z = 2.f * row / kCells - 1;
        vertices.insert(vertices.end(), {x, 0.05f * std::sin(9 * x) * std::cos(7 * z), z});
      }
    }
    return vertices;
  }

  // `rayAt(x, y)` gives an origin and a direction.
  Arguments rays(const auto& rayAt) {
    std::vector<float> origins, directions;
    for (uint32_t row = 0; row < kSide; ++row) {
      for (uint32_t column = 0; column < kSide; ++column) {
        std::array<float, 6> ray = rayAt(2.f * column / kSide - 1, 2.f * row / kSide - 1);
        origins.insert(origins.end(), {ray[0], ray[1], ray[2], 0});
        directions.insert(directions.end(), {ray[3], ray[4], ray[5], 100});
      }
    }
    Arguments arguments = shared_;
    arguments["origins"] = Buffer::create(device_, origins).value();
    arguments["directions"] = Buffer::create(device_, directions).value();
    return arguments;
  }

  const Device& device_;
  std::mt19937 random_{1};
  Arguments shared_;
};

// They take turns, and each keeps its best time, so that other load affects both alike.
void compare(const char* name, const Device& device, const Program (&programs)[2], Arguments arguments) {
  Buffer output = Buffer::create(device, kRays * sizeof(Hit)).value();
  arguments["hits"] = output;
  double seconds[2] = {INFINITY, INFINITY};
  std::vector<Hit> hits[2];
  for (uint32_t turn = 0; turn < 2 * kRounds; ++turn) {
    std::clock_t start = std::clock();
    programs[turn % 2].launch(kRays, arguments).value();
    seconds[turn % 2] = std::min(seconds[turn % 2], double(std::clock() - start) / CLOCKS_PER_SEC);
    if (turn < 2) hits[turn] = output.read<Hit>().value();
  }
  uint32_t differences = 0;
  double candidates = 0;
  for (uint32_t i = 0; i < kRays; ++i) {
    differences += hits[0][i].name != hits[1][i].name;
    candidates += hits[0][i].candidates;
  }
  // A ray that grazes a sphere may go either way.
  if (differences > kRays / 1000) throw std::runtime_error("the kernel and the shader find different hits");
  std::printf("%-10s %10.2f %12.2f %12.2f %6.2f\n", name, candidates / kRays, kRays / seconds[0] / 1e6,
              kRays / seconds[1] / 1e6, seconds[1] / seconds[0]);
}

}  // namespace

int main() try {
  setenv("RAYLATHE_CACHE_DIR", "off", 1);
  Device device = Device::open().value();
  const Program programs[] = {Program::create(device, Shader::fromOpenCl(contentOf(KERNEL)).value()).value(),
                              Program::create(device, Shader::fromSpirv(contentOf(SHADER)).value()).value()};
  Workloads workloads(device);
  std::printf("%s\nrays       candidates  OpenCL Mr/s    GLSL Mr/s  ratio\n", device.name().c_str());
  compare("camera", device, programs, workloads.camera());
  compare("scattered", device, programs, workloads.scattered());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

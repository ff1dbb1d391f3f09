#include "harness.h"

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>

namespace {

constexpr const char* kUsage =
    "options: --workload NAME [--shaders DIR] [--scene NAME|FILE.obj] [--seed N] [--size WxH] [--spp N]\n"
    "         [--frames N] [--min-ms N] [--out FILE.png] [--raw FILE] [--micromaps LEVEL] [--validate]";

uint32_t number(const std::string& text, uint32_t low, uint32_t high) {
  uint32_t value = 0;
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || *end || value < low || value > high)
    throw std::runtime_error("'" + text + "' is not a number from " + std::to_string(low) + " to " +
                             std::to_string(high));
  return value;
}

Options parseOptions(int argc, char** argv) {
  Options options;
  for (int i = 1; i < argc; ++i) {
    std::string name = argv[i];
    auto value = [&]() -> std::string {
      if (++i == argc) throw std::runtime_error(name + " needs a value");
      return argv[i];
    };
    if (name == "--shaders")
      options.shaders = value();
    else if (name == "--workload")
      options.workload = value();
    else if (name == "--scene")
      options.scene = value();
    else if (name == "--out")
      options.out = value();
    else if (name == "--raw")
      options.raw = value();
    else if (name == "--seed")
      options.seed = number(value(), 0, UINT32_MAX);
    else if (name == "--spp")
      options.spp = number(value(), 1, 65536);
    else if (name == "--frames")
      options.frames = number(value(), 0, 1000000);
    else if (name == "--min-ms")
      options.minMs = number(value(), 0, 3600000);
    else if (name == "--micromaps")
      options.micromapLevel = number(value(), 0, 12);
    else if (name == "--validate")
      options.validate = true;
    else if (name == "--size") {
      std::string size = value();
      size_t x = size.find('x');
      if (x == size.npos) throw std::runtime_error("--size takes WxH");
      options.width = number(size.substr(0, x), 1, 4096);
      options.height = number(size.substr(x + 1), 1, 4096);
    } else
      throw std::runtime_error("unknown option " + name + "\n" + kUsage);
  }
  if (options.workload.empty()) throw std::runtime_error(kUsage);
  return options;
}

void writeFile(const std::string& path, const void* data, size_t size) {
  std::ofstream file(path, std::ios::binary);
  if (!file.write(static_cast<const char*>(data), size).flush())
    throw std::runtime_error("cannot write " + path);
}

std::string bigEndian(uint32_t x) { return {char(x >> 24), char(x >> 16), char(x >> 8), char(x)}; }

std::string pngChunk(const std::string& typeAndData) {
  uint32_t crc = ~0u;
  for (uint8_t byte : typeAndData) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320u : 0);
  }
  return bigEndian(typeAndData.size() - 4) + typeAndData + bigEndian(~crc);
}

// 8-bit RGB at gamma 2.2, with each row as one stored (uncompressed) deflate block.
void writePng(const std::string& path, const std::vector<Pixel>& image, uint32_t width, uint32_t height) {
  std::string data = "IDAT\x78\x01";
  uint32_t sum = 1, sumOfSums = 0;
  for (uint32_t y = 0; y < height; ++y) {
    std::string row(1, '\0');
    for (uint32_t x = 0; x < width; ++x) {
      Vec3 color = image[y * width + x].color;
      for (float c : {color.x, color.y, color.z})
        row += char(c > 0 ? std::lround(std::pow(std::min(c, 1.f), 1 / 2.2f) * 255) : 0);
    }
    for (uint8_t byte : row) sumOfSums = (sumOfSums + (sum = (sum + byte) % 65521)) % 65521;
    size_t size = row.size();
    data += {char(y + 1 == height), char(size), char(size >> 8), char(~size), char(~size >> 8)};
    data += row;
  }
  std::string file = "\x89PNG\r\n\x1a\n" +
                     pngChunk("IHDR" + bigEndian(width) + bigEndian(height) + std::string{8, 2, 0, 0, 0}) +
                     pngChunk(data + bigEndian(sumOfSums << 16 | sum)) + pngChunk("IEND");
  writeFile(path, file.data(), file.size());
}

// getrusage() would also count the parent's size at the time of the fork.
double peakRssMb() {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);)
    if (line.starts_with("VmHWM:")) return std::stod(line.substr(6)) / 1024;
  return 0;
}

std::string jsonString(const std::string& text) {
  std::string out = "\"";
  for (char c : text) {
    if (c == '"' || c == '\\') out += '\\';
    out += uint8_t(c) < ' ' ? ' ' : c;
  }
  return out + '"';
}

double clockMs(clockid_t clock) {
  timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1e3 + now.tv_nsec * 1e-6;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

void run(const Options& options, Result (*render)(const Options&, Scene&)) {
  Scene scene = makeScene(options.scene, options.seed, float(options.width) / options.height);
  size_t triangles = 0, instancedTriangles = 0, aabbs = 0, instances = scene.instances.size();
  for (const Mesh& mesh : scene.meshes)
    for (const Geometry& geometry : mesh)
      triangles += geometry.indices.size() / 3, aabbs += geometry.spheres.size();
  for (const Instance& instance : scene.instances)
    for (const Geometry& geometry : scene.meshes[instance.mesh])
      instancedTriangles += geometry.indices.size() / 3;

  Result r = render(options, scene);
  double rss = peakRssMb(), rays = 0;
  for (const Pixel& pixel : r.image) rays += pixel.rays;
  if (options.frames == 0) return;
  if (!options.out.empty()) writePng(options.out, r.image, options.width, options.height);
  if (!options.raw.empty()) writeFile(options.raw, r.image.data(), r.image.size() * sizeof(Pixel));
  if (!std::isfinite(rays)) throw std::runtime_error("the image's ray counts are not finite");

  std::printf(
      R"({"device":%s,"workload":%s,"scene":%s,"seed":%u,"width":%u,"height":%u,"spp":%u,"frames":%zu,)",
      jsonString(r.device).c_str(), jsonString(options.workload).c_str(), jsonString(options.scene).c_str(),
      options.seed, options.width, options.height, options.spp, r.frames);
  std::printf(R"("triangles":%zu,"instanced_triangles":%zu,"aabbs":%zu,"instances":%zu,)", triangles,
              instancedTriangles, aabbs, instances);
  auto print = [](const char* name, Duration d) {
    std::printf(R"("%s_ms":%.3f,"%s_cpu_ms":%.3f,)", name, d.wallMs, name, d.cpuMs);
  };
  print("setup", r.setup);
  print("first_build", r.firstBuild);
  print("build", r.build);
  print("compile", r.compile);
  print("first_frame", r.firstFrame);
  print("first_frame_extra",
        {r.firstFrame.wallMs - r.medianFrame.wallMs, r.firstFrame.cpuMs - r.medianFrame.cpuMs});
  print("startup", {r.compile.wallMs + r.firstFrame.wallMs, r.compile.cpuMs + r.firstFrame.cpuMs});
  print("frame", r.medianFrame);
  std::printf("\"rays\":%.0f,\"mrays_per_s\":%.3f,\"peak_rss_mb\":%.1f}\n", rays,
              rays / r.medianFrame.wallMs / 1e3, rss);
}

}  // namespace

Duration measure(const std::function<void()>& work) {
  double wall = clockMs(CLOCK_MONOTONIC), cpu = clockMs(CLOCK_PROCESS_CPUTIME_ID);
  work();
  return {clockMs(CLOCK_MONOTONIC) - wall, clockMs(CLOCK_PROCESS_CPUTIME_ID) - cpu};
}

void runFrames(const Options& options, Result& result, const std::function<void(uint32_t)>& render) {
  std::vector<double> wall, cpu;
  double steadyMs = 0;
  for (bool last = false; !last;) {
    uint32_t count = wall.size() + 1;
    last = count >= options.frames && steadyMs >= options.minMs;
    Duration frame = measure([&] { render(last ? 0 : count); });
    if (count > 1) steadyMs += frame.wallMs;
    wall.push_back(frame.wallMs);
    cpu.push_back(frame.cpuMs);
  }
  int skip = wall.size() > 1;
  result.frames = wall.size();
  result.firstFrame = {wall[0], cpu[0]};
  result.medianFrame = {median({wall.begin() + skip, wall.end()}), median({cpu.begin() + skip, cpu.end()})};
}

int runProgram(int argc, char** argv, Result (*render)(const Options&, Scene&)) {
  try {
    run(parseOptions(argc, argv), render);
    return 0;
  } catch (const Unsupported& error) {
    std::fprintf(stderr, "unsupported: %s\n", error.what());
    return 3;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}

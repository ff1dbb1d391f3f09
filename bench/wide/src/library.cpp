// Runs a shader or a kernel that fills `outputs` through the C++ library, and prints a frame's cost as JSON.
// It also saves the scene, for the command to load.
#include <raylathe/raylathe.h>

#include <fstream>
#include <iomanip>
#include <iostream>

#include "../../rtcheck/src/harness.h"
#include "shapes.h"

namespace {

void saveObj(const Geometry& mesh, const std::string& path) {
  std::ofstream file(path);
  file << std::setprecision(9);
  for (const Vertex& vertex : mesh.vertices)
    file << "v " << vertex.position.x << " " << vertex.position.y << " " << vertex.position.z << "\n";
  for (size_t i = 0; i < mesh.indices.size(); ++i) file << (i % 3 ? " " : "\nf ") << mesh.indices[i] + 1;
  file << "\n";
}

raylathe::Shader load(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  return (path.ends_with(".cl") ? raylathe::Shader::fromOpenCl(text) : raylathe::Shader::fromSpirv(text))
      .value();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 8) throw std::runtime_error("usage: wide-library SHADER SCENE WIDTH HEIGHT RAW OBJ MIN_MS");
  const Options options{.width = uint32_t(std::stoul(argv[3])),
                        .height = uint32_t(std::stoul(argv[4])),
                        .frames = 3,
                        .minMs = uint32_t(std::stoul(argv[7]))};
  const Geometry mesh = makeAnyScene(argv[2], 1).meshes.at(0).at(0);
  saveObj(mesh, argv[6]);

  const auto device = raylathe::Device::open().value();
  constexpr uint32_t kStride = sizeof(Vertex) / sizeof(float);
  const raylathe::Triangles triangles{
      {&mesh.vertices[0].position.x, mesh.vertices.size() * kStride}, mesh.indices, kStride};
  const raylathe::Instance instance{.model = raylathe::BottomLevel::build(device, {triangles}).value()};
  const auto world = raylathe::TopLevel::build(device, {instance}).value();
  const auto outputs =
      raylathe::Buffer::create(device, sizeof(float) * options.width * options.height).value();
  const auto program = raylathe::Program::create(device, load(argv[1])).value();

  Result result;
  runFrames(options, result, [&](uint32_t) {
    program.launch({options.width, options.height}, {{"world", world}, {"outputs", outputs}}).value();
  });
  const std::vector<char> bytes = outputs.read<char>().value();
  std::ofstream(argv[5], std::ios::binary).write(bytes.data(), bytes.size());
  std::cout << "{\"wall\": " << result.medianFrame.wallMs << ", \"cpu\": " << result.medianFrame.cpuMs
            << "}\n";
} catch (const std::exception& error) {
  std::cerr << "wide-library: " << error.what() << "\n";
  return 1;
}

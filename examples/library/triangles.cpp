// Builds a scene, compiles a shader and reads back an image. Usage: triangles SHADER.spv PICTURE.ppm
#include <raylathe/raylathe.h>

#include <fstream>
#include <iostream>

using namespace raylathe;

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: triangles SHADER.spv PICTURE.ppm");
  Device device = Device::open().value();

  // One triangle, placed twice.
  const float corners[] = {-0.5f, -0.5f, 0, 0.5f, -0.5f, 0, 0, 0.5f, 0};
  BottomLevel triangle = BottomLevel::build(device, {Triangles{.vertices = corners}}).value();
  Instance left{.model = triangle, .transform = {1, 0, 0, -0.5f, 0, 1, 0, 0, 0, 0, 1, 0}};
  Instance right{.model = triangle, .transform = {1, 0, 0, 0.5f, 0, -1, 0, 0, 0, 0, 1, 0}};
  TopLevel scene = TopLevel::build(device, {left, right}).value();

  std::ifstream file(argv[1], std::ios::binary);
  std::string spirv(std::istreambuf_iterator<char>(file), {});
  Shader shader = Shader::fromSpirv(spirv, {.name = argv[1]}).value();
  Program program = Program::create(device, shader).value();

  const uint32_t side = 256;
  Image picture = Image::create(device, {side, side, Format::Rgba8}).value();
  program.launch({side, side}, {{"scene", scene}, {"picture", picture}, {"sky", {0.2, 0.2, 0.4}}}).value();

  std::vector<uint8_t> texels = picture.read().value();
  std::ofstream output(argv[2], std::ios::binary);
  output << "P6 " << side << " " << side << " 255\n";
  for (size_t i = 0; i < texels.size(); i += 4) output.put(texels[i]).put(texels[i + 1]).put(texels[i + 2]);
  if (!output.flush()) throw std::runtime_error("cannot write the picture");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

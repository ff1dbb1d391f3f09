// Libraries of small shaders as DXIL text, in the form that DXC gives them.
#pragma once

#include "dxil_support/containers.h"
#include "library/fixture.h"

namespace raylathe::test {

using rl::test::packDxil;
using rl::test::RuntimeTables;
using Words = std::vector<uint32_t>;

inline Register t(uint32_t number, uint32_t space = 0) {
  return {RegisterClass::ShaderResource, number, space};
}
inline Register u(uint32_t number, uint32_t space = 0) {
  return {RegisterClass::UnorderedAccess, number, space};
}
inline Register b(uint32_t number, uint32_t space = 0) {
  return {RegisterClass::ConstantBuffer, number, space};
}
inline Register s(uint32_t number, uint32_t space = 0) { return {RegisterClass::Sampler, number, space}; }

// The values of these two are DXIL's.
enum class Shape { Texture = 2, Typed = 10, Raw, Structured, Constants, Sampler, Structure = 16 };
enum class Kind { Compute = 5, RayGeneration = 7, Intersection, AnyHit, ClosestHit, Miss, Callable };

struct Declared {
  std::string name;
  Register place;
  Shape shape = Shape::Structured;
  uint32_t count = 1;  // 0 for no stated size
  uint32_t size = 4;   // of an element, or of a constant buffer
  std::string fields = "i32";
  bool hasCounter = false;
  std::string typeName = name + ".type";
};

// A constant buffer of uint4.
Declared constants(const std::string& name, Register place, uint32_t rows = 1);

// In a body, %name is the handle of a resource that is no array, %id is the invocation's x, and %payload
// points to kPayloadWords words.
struct Function {
  std::string name;
  Kind kind;
  std::string body = {};
};

constexpr uint32_t kPayloadWords = 4;

struct Source {
  std::vector<Declared> resources;
  std::vector<Function> functions;
  std::string more = {};  // metadata
  bool keepsNames = true;

  std::string text() const;
  // With runtime data that lists the functions.
  std::string pack(RuntimeTables tables = {}, std::vector<rl::test::Part> others = {}) const;
};

std::string mangled(const std::string& name);

// Statements. The first operand is the name of the result, if there is one.
std::string element(const std::string& result, const Declared& array, const std::string& index);
std::string fromHeap(const std::string& result, Shape shape, const std::string& index,
                     bool hasCounter = false);
std::string word(const std::string& result, const std::string& buffer, const std::string& row,
                 uint32_t column);
std::string load(const std::string& result, const std::string& buffer, const std::string& index);
std::string loadTyped(const std::string& result, const std::string& buffer, const std::string& index);
std::string store(const std::string& buffer, const std::string& index, const std::string& value);
std::string increment(const std::string& result, const std::string& buffer);
// The red at (x, 0.5), as an integer.
std::string sample(const std::string& result, const std::string& texture, const std::string& sampler,
                   const std::string& x);
std::string setPayload(uint32_t index, const std::string& value);
// Down the z axis at x = %id + 0.5, with a stride of 1 among hit groups.
std::string trace(const std::string& scene, const std::string& missIndex = "0");
// Stores the payload of each invocation in turn.
std::string storePayload(const std::string& buffer);

class Dxil : public Library {
 protected:
  Program computeOf(const Source& source, std::optional<RootSignature> root = {}) const {
    return Program::create(device,
                           Shader::fromDxil(source.pack(), {.rootSignature = std::move(root)}).value())
        .value();
  }

  // Gives the words of the argument "out".
  Words run(const Program& program, uint32_t invocations, uint32_t count, Arguments arguments) const {
    Buffer out = words(count);
    arguments["out"] = out;
    program.launch(invocations, arguments).value();
    return out.read<uint32_t>().value();
  }

  Buffer holding(const Words& values) const { return bufferOf(values); }

  // Of two texels, 10 and 20.
  Image twoTexels() const {
    Image image = Image::create(device, {2, 1, Format::R32Float}).value();
    image.write(std::array{10.f, 20.f}).value();
    return image;
  }
};

}  // namespace raylathe::test

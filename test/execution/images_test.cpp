// Images in shaders. The arithmetic of formats and filters has its own tests, beside the shader library's.
#include "shaderlib/images.h"

#include <vulkan/vulkan_core.h>

#include <cmath>

#include "execution/execution.h"

namespace rl::test {
namespace {

using namespace abi;
using Values = std::vector<double>;

template <class T>
std::span<T> texelsOf(const HostImage& image) {
  return {reinterpret_cast<T*>(image.memory), image.layout.size / sizeof(T)};
}

class Images : public Execution {
 protected:
  HostImage blank(uint32_t format, ImageExtent extent, uint32_t levels = 1, uint32_t layers = 1) {
    return rig_.allocateImage(valueOf(layOutImage(format, extent, levels, layers)));
  }

  // Each texel is its index in memory.
  HostImage numbered(ImageExtent extent, uint32_t levels = 1, uint32_t layers = 1) {
    HostImage image = blank(VK_FORMAT_R32_SFLOAT, extent, levels, layers);
    for (float index = 0; float& texel : texelsOf<float>(image)) texel = index++;
    return image;
  }

  HostImage noise(uint32_t format, ImageExtent extent, uint32_t levels = 1) {
    HostImage image = blank(format, extent, levels);
    for (uint32_t index = 0; uint32_t& word : texelsOf<uint32_t>(image)) word = hash(index++);
    return image;
  }

  CombinedDescriptor combine(const HostImage& image, const SamplerDescription& sampler = {},
                             ImageShape shape = k2D) {
    return {rig_.describe(image, {shape}), describeSampler(sampler)};
  }
};

RL_ON_EACH_TARGET(Images);

constexpr SamplerDescription kTrilinear{Filter::Linear, Filter::Linear, Filter::Linear};

TEST_P(Images, StoresConvertAndStayInside) {
  HostImage bytes = blank(VK_FORMAT_R8G8B8A8_UNORM, {7, 5, 1}),
            swapped = blank(VK_FORMAT_B8G8R8A8_UNORM, {7, 5, 1});
  HostImage floats = blank(VK_FORMAT_R32G32B32A32_SFLOAT, {7, 5, 1}),
            halves = blank(VK_FORMAT_R16_SFLOAT, {7, 5, 1});
  HostImage unnamed = blank(VK_FORMAT_R8_SINT, {7, 5, 1});
  rig_.bindArray(0, std::vector{rig_.describe(bytes), rig_.describe(swapped), ImageDescriptor{}});
  rig_.bind(1, rig_.describe(floats));
  rig_.bind(2, rig_.describe(halves));
  rig_.bind(3, rig_.describe(unnamed));
  run(R"(
    layout(binding = 0, rgba8) uniform image2D bytes[3];
    layout(binding = 1, rgba32f) uniform image2D floats;
    layout(binding = 2, r16f) uniform image2D halves;
    layout(binding = 3) writeonly uniform iimage2D unnamed;
    void main() {
      ivec2 at = ivec2(id % 10, id / 10) - 1;
      if (at.x == 3) return;
      for (int i = 0; i < 3; ++i) imageStore(bytes[i], at, vec4(vec2(at) / 255, 2, -1));
      imageStore(floats, at, vec4(at, 2, -1));
      imageStore(halves, at, vec4(-2));
      imageStore(unnamed, at, ivec4(-at.x));
    })",
      {20, 4});
  for (uint32_t i = 0; i < 35; ++i) {
    uint32_t x = i % 7, y = i / 7, written = x != 3;
    EXPECT_EQ(texelsOf<uint32_t>(bytes)[i], written * (x | y << 8 | 0xff0000));
    EXPECT_EQ(texelsOf<uint32_t>(swapped)[i], written * (0xff | y << 8 | x << 16));
    using Texel = std::array<float, 4>;
    EXPECT_EQ(texelsOf<Texel>(floats)[i], (written ? Texel{float(x), float(y), 2, -1} : Texel{}));
    EXPECT_EQ(texelsOf<uint16_t>(halves)[i], written * 0xc000);
    EXPECT_EQ(texelsOf<int8_t>(unnamed)[i], -int(written * x));
  }
}

TEST_P(Images, LoadsAndSizesOfEveryShape) {
  HostImage row = numbered({50, 1, 1});
  rig_.bind(0, rig_.describe(numbered({5, 1, 1}, 1, 3), {k1DArray}));
  rig_.bind(1, rig_.describe(numbered({5, 4, 3}), {k3D}));
  rig_.bind(2, rig_.describe(numbered({5, 5, 1}, 1, 12), {kCubeArray}));
  rig_.bind(3, valueOf(describeTexelBuffer(VK_FORMAT_R32_SFLOAT, rig_.addressOf(row.memory), 200)));
  auto emitted = run(R"(
    layout(binding = 0, r32f) uniform image1DArray rows1;
    layout(binding = 1) uniform image3D volume;
    layout(binding = 2, r32f) uniform imageCubeArray cubes;
    layout(binding = 3, r32f) uniform imageBuffer storage;
    layout(binding = 3) uniform samplerBuffer fetched;
    void main() {
      emit(imageLoad(rows1, ivec2(id % 5, id % 3)));
      emit(imageLoad(volume, ivec3(id % 5, id % 4, id % 3)).x);
      emit(imageLoad(cubes, ivec3(id % 5, 2, id % 12)).x);
      emit(imageLoad(storage, int(id)).x); emit(texelFetch(fetched, int(id)).x);
      emit(vec2(imageSize(rows1))); emit(vec3(imageSize(volume))); emit(vec3(imageSize(cubes)));
      emit(vec2(imageSize(storage), textureSize(fetched)));
    })");
  expectEachNear(emitted, 0, [](uint32_t id) {
    double x = id % 5, inBuffer = id < 50 ? id : 0;
    return Values{x + id % 3 * 5,
                  0,
                  0,
                  1,
                  x + id % 4 * 5 + id % 3 * 20,
                  x + 10 + id % 12 * 25,
                  inBuffer,
                  inBuffer,
                  5,
                  3,
                  5,
                  4,
                  3,
                  5,
                  5,
                  2,
                  50,
                  50};
  });
}

TEST_P(Images, Atomics) {
  HostImage counts = blank(VK_FORMAT_R32_UINT, {3, 2, 1});
  rig_.bind(0, rig_.describe(counts));
  run("layout(binding = 0, r32ui) uniform uimage2D counts;"
      "void main() { imageAtomicAdd(counts, ivec2(id % 4, id / 4 % 3), id % 4 + 1); }",
      {24, 50});
  EXPECT_THAT(Words(texelsOf<uint32_t>(counts).begin(), texelsOf<uint32_t>(counts).end()),
              testing::ElementsAre(100, 200, 300, 100, 200, 300));
}

TEST_P(Images, FloatAtomics) {
  HostImage sums = blank(VK_FORMAT_R32_SFLOAT, {3, 1, 1});
  rig_.bind(0, rig_.describe(sums));
  run(R"(
    #extension GL_EXT_shader_atomic_float : require
    #extension GL_EXT_shader_atomic_float2 : require
    layout(binding = 0, r32f) uniform image1D sums;
    void main() {
      imageAtomicAdd(sums, id % 2 == 0 ? 0 : 3, 0.25);
      imageAtomicMin(sums, 1, 7.5 - float(id));
      imageAtomicMax(sums, 2, float(id) / 2);
    })");
  EXPECT_THAT(std::vector(texelsOf<float>(sums).begin(), texelsOf<float>(sums).end()),
              testing::ElementsAre(7.5, -51.5, 29.5));
}

TEST_P(Images, TexelsOf64Bits) {
  HostImage wide = blank(VK_FORMAT_R64_UINT, {2, 61, 1});
  texelsOf<uint64_t>(wide)[1] = 0x1122334455667788;
  rig_.bind(0, rig_.describe(wide));
  auto emitted = run(R"(
    #extension GL_EXT_shader_image_int64 : require
    layout(binding = 0, r64ui) uniform u64image2D wide;
    void main() {
      imageAtomicAdd(wide, ivec2(id % 2 * 2, 0), 0xc0000000ul);
      imageStore(wide, ivec2(0, id + 1), u64vec4(uint64_t(id) << 40 | 5));
      u64vec4 texel = imageLoad(wide, ivec2(1 + id % 2, 0));
      emit(unpack32(texel.x)); emit(uvec3(texel.yzw));
    })");
  expectEach(emitted, [](uint32_t id) {
    return id % 2 == 0 ? Words{0x55667788, 0x11223344, 0, 0, 1} : Words{0, 0, 0, 0, 1};
  });
  EXPECT_EQ(texelsOf<uint64_t>(wide)[0], 30 * uint64_t{0xc0000000});
  EXPECT_EQ(texelsOf<uint64_t>(wide)[2 * 60], uint64_t{59} << 40 | 5);
}

TEST_P(Images, ComparisonsAreFiltered) {
  HostImage depths = blank(VK_FORMAT_D32_SFLOAT, {2, 2, 1});
  std::ranges::copy(std::array{1.0f, 2.0f, 3.0f, 4.0f}, texelsOf<float>(depths).begin());
  rig_.bind(0, combine(depths, {.magnify = Filter::Linear, .comparison = VK_COMPARE_OP_LESS}));
  auto emitted = run(R"(
    layout(binding = 0) uniform sampler2DShadow depths;
    void main() {
      vec3 at = vec3(0.5, 0.5, id % 5);
      emit(textureLod(depths, at, 0));
      emit(textureProjLod(depths, vec4(at, 1) * 4, 0));
      emit(textureGrad(depths, at, vec2(0), vec2(0)));
      emit(textureLodOffset(depths, vec3(0.25, 0.25, at.z), 0, ivec2(0, 1)));
      emit(textureGather(depths, at.xy, at.z));
    })");
  expectEachNear(emitted, 0, [](uint32_t id) {
    auto lit = [&](uint32_t depth) { return double(id % 5 < depth); };
    double mean = 1 - id % 5 / 4.0;
    return Values{mean, mean, mean, lit(3), lit(3), lit(4), lit(2), lit(1)};
  });
}

TEST_P(Images, BilinearFilteringWithASeparateSampler) {
  HostImage image = noise(VK_FORMAT_R8G8B8A8_UNORM, {8, 4, 1});
  rig_.bind(0, rig_.describe(image));
  rig_.bind(1, describeSampler({.magnify = Filter::Linear, .addressMode = {kRepeat, kClampToEdge}}));
  auto emitted = run(R"(
    layout(binding = 0) uniform texture2D picture;
    layout(binding = 1) uniform sampler linear;
    void main() { emit(textureLod(sampler2D(picture, linear), vec2(hash(id) % 256, id * 3) / 64 - 1, 0)); })");
  expectEachNear(emitted, 1e-6, [&](uint32_t id) {
    double u = (hash(id) % 256 / 64.0 - 1) * 8 - 0.5, v = (id * 3 / 64.0 - 1) * 4 - 0.5;
    Values color(4);
    for (int x : {int(std::floor(u)), int(std::floor(u)) + 1})
      for (int y : {int(std::floor(v)), int(std::floor(v)) + 1})
        for (int c = 0; c < 4; ++c)
          color[c] += (1 - std::abs(u - x)) * (1 - std::abs(v - y)) *
                      texelsOf<uint8_t>(image)[4 * (8 * std::clamp(y, 0, 3) + (x & 7)) + c] / 255;
    return color;
  });
}

// Unswizzled, these two formats have paths of their own.
TEST_P(Images, FloatFramesAreFetchedWithTheirSwizzles) {
  HostImage floats = blank(VK_FORMAT_R32G32B32A32_SFLOAT, {7, 1, 1}),
            halves = blank(VK_FORMAT_R16G16B16A16_SFLOAT, {7, 1, 1});
  for (uint32_t i = 0; i < 7 * 4; ++i) {
    texelsOf<float>(floats)[i] = 1024 + i;
    texelsOf<uint16_t>(halves)[i] = 0x6400 + i;
  }
  ViewDescription blueFirst;
  blueFirst.swizzle[0] = kSwizzleB;
  rig_.bindArray(0, std::vector{combine(floats), combine(halves),
                                CombinedDescriptor{rig_.describe(floats, blueFirst), describeSampler({})}});
  auto emitted = run(R"(
    layout(binding = 0) uniform sampler2D frames[3];
    void main() { emit(texelFetch(frames[gl_WorkGroupID.x], ivec2(gl_LocalInvocationID.x - 1, 0), 0)); })");
  expectEachNear(emitted, 0, [](uint32_t id) {
    const uint32_t x = id % 20 - 1;
    const double red = 1024 + 4 * x;
    return x < 7 ? Values{id < 40 ? red : red + 2, red + 1, red + 2, red + 3} : Values(4);
  });
}

TEST_P(Images, OperandsReachTheSampler) {
  HostImage flat = numbered({8, 8, 1}, 4);
  rig_.bind(0, combine(flat));
  rig_.bind(1, combine(numbered({4, 4, 1}, 1, 3), {}, k2DArray));
  rig_.bind(2, combine(numbered({1, 1, 1}, 1, 12), {}, kCubeArray));
  rig_.bind(3, combine(numbered({2, 2, 4}), {}, k3D));
  auto emitted = run(R"(
    layout(binding = 0) uniform sampler2D plane;
    layout(binding = 1) uniform sampler2DArray layers;
    layout(binding = 2) uniform samplerCubeArray cubes;
    layout(binding = 3) uniform sampler3D volume;
    void main() {
      vec2 at = (vec2(id % 4, 2) + 0.75) / 8;
      int level = int(id % 4);
      emit(textureLodOffset(plane, at, 0, ivec2(3, -1)).x);
      emit(textureProjLod(plane, vec3(4 * at, 4), 0).x);
      emit(textureGrad(plane, vec2(0), vec2(0), vec2(0, exp2(level) / 8)).x);
      emit(texelFetch(plane, ivec2(0), level).x);
      emit(texelFetchOffset(plane, ivec2(level, 0), 1, ivec2(0, 2)).x);
      emit(textureGather(plane, at));
      emit(textureGatherOffset(plane, at, ivec2(level, 1)).w);
      emit(textureGatherOffsets(plane, at, ivec2[](ivec2(0), ivec2(2, 0), ivec2(0, 3), ivec2(0, -1))));
      emit(vec3(textureSize(plane, level), textureQueryLevels(plane)));
      emit(textureLod(layers, vec3(0.3, 0.6, id % 4), 0).x);
      vec3 direction = vec3(0.1);
      direction[id / 2 % 3] = id % 2 == 0 ? 1 : -1;
      emit(textureLod(cubes, vec4(direction, id / 6 % 2), 0).x);
      emit(textureLod(volume, vec3(0.6, 0.1, at.x * 2), 0).x);
    })");
  expectEachNear(emitted, 0, [](uint32_t id) {
    double x = id % 4, here = 16 + x, level = Values{0, 64, 80, 84}[id % 4], side = 8 >> id % 4;
    return Values{here + 3 - 8,    here,     level, level,        72 + x, here + 8,
                  here + 9,        here + 1, here,  here + x + 8, here,   here + 2,
                  here + 24,       here - 8, side,  side,         4,      9 + 16 * std::min(x, 2.0),
                  double(id % 12), 1 + 4 * x};
  });
}

// Images of many kinds side by side in one vector, against the natively compiled library.
TEST_P(Images, EachLaneSamplesItsOwnTexture) {
  SamplerDescription mirrored = kTrilinear;
  mirrored.addressMode = {kMirroredRepeat, kClampToBorder};
  std::vector<CombinedDescriptor> textures{
      combine(noise(VK_FORMAT_R8G8B8A8_UNORM, {16, 9, 1}, 5), kTrilinear),
      combine(noise(VK_FORMAT_B8G8R8A8_SRGB, {5, 31, 1}, 3), kTrilinear),
      combine(noise(VK_FORMAT_R8G8B8A8_SRGB, {4, 4, 1})),
      combine(noise(VK_FORMAT_R8G8B8A8_UNORM, {6, 6, 1}, 2), mirrored),
      combine(noise(VK_FORMAT_R16G16_SNORM, {7, 3, 1}, 2), kTrilinear),
      combine(noise(VK_FORMAT_BC1_RGBA_SRGB_BLOCK, {13, 9, 1}, 4), kTrilinear),
      combine(noise(VK_FORMAT_BC6H_UFLOAT_BLOCK, {16, 16, 1}, 2), mirrored),
      combine(noise(VK_FORMAT_BC7_UNORM_BLOCK, {20, 8, 1}, 3), kTrilinear),
      {}};
  rig_.bindArray(0, textures);
  auto emitted = run(R"(
    layout(binding = 0) uniform sampler2D textures[];
    void main() {
      for (uint i = id; i < id + id % 3; ++i) {
        vec2 at = i % 11 == 0 ? uintBitsToFloat(uvec2(0x7fc00000, 0xff800000)) : vec2(hash(i) % 999, i) / 256;
        emit(textureLod(textures[nonuniformEXT(hash(i) % 10)], at, float(i % 13) / 4));
      }
    })",
                     {50, 4});
  for (CombinedDescriptor& texture : textures)
    if (texture.image.address)
      texture.image.address = reinterpret_cast<uint64_t>(rig_.hostPointerTo(texture.image.address));
  textures.emplace_back();
  expectEach(emitted, [&](uint32_t id) {
    Words words(4 * (id % 3));
    for (uint32_t i = id; i < id + id % 3; ++i) {
      const auto& [image, sampler] = textures[hash(i) % 10];
      rl_image_sample(&image, &sampler, k2D, i % 11 == 0 ? NAN : float(hash(i) % 999) / 256,
                      i % 11 == 0 ? -INFINITY : float(i) / 256, 0, 0, 0, 0, 0, 0, 0, float(i % 13) / 4,
                      &words[4 * (i - id)]);
    }
    return words;
  });
}

}  // namespace
}  // namespace rl::test

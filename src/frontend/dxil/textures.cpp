// Textures and typed buffers, as calls to the shader library.
#include "frontend/dxil/textures.h"

#include "abi/multisample.h"
#include "frontend/common/integers.h"
#include "frontend/common/library.h"
#include "frontend/common/memory.h"
#include "frontend/dxil/handles.h"
#include "frontend/dxil/threads.h"
#include "ir/stage_inputs.h"
#include "shaderlib/images.h"

namespace rl::dxil {
namespace {

// Of the offsets of texels, Direct3D takes this many low bits, as a signed number.
constexpr unsigned kOffsetBits = 4;
constexpr unsigned kGatherOffsetBits = 6;

struct Geometry {
  abi::ImageShape shape;
  unsigned dimensions;  // of a sampling coordinate, without the layer
  bool isArray = false;
  bool isMultisampled = false;
};

// In the order of Shape.
constexpr Geometry kGeometries[] = {{abi::k1D, 1},
                                    {abi::k2D, 2},
                                    {abi::k2DArray, 2, false, true},
                                    {abi::k3D, 3},
                                    {abi::kCube, 3},
                                    {abi::k1DArray, 1, true},
                                    {abi::k2DArray, 2, true},
                                    {abi::k2DArray, 2, true, true},
                                    {abi::kCubeArray, 3, true},
                                    {abi::k1D, 1}};

struct Image : Geometry {
  Scalar descriptor;
  Scalar shapeOperand;

  bool isCube() const { return shape == abi::kCube || shape == abi::kCubeArray; }
};

Image imageOf(Call& c, bool isForWriting = false) {
  const Declaration& resource = resourceAt(c, 0);
  Scalar descriptor = locate(c, 0, hasTexels(resource), isForWriting).descriptor;
  const Geometry& geometry = kGeometries[size_t(resource.shape) - size_t(Shape::Texture1D)];
  return {geometry, descriptor, c.t.i32(geometry.shape)};
}

// Three of them; zero for the axes that the image lacks.
Leaves offsetsOf(Call& c, const Image& image, Leaves given, unsigned bits) {
  given.truncate(std::min<size_t>(given.size(), image.dimensions));
  Leaves offsets = mapLeaves(
      [&](Scalar x) { return extractField(c.b, x, c.t.i32(0), c.t.i32((1 << bits) - 1), true); }, given);
  offsets.resize(3, c.t.i32(0));
  return offsets;
}

// --- Single texels.

Leaves placeOf(Call& c, const Image& image, Leaves at, Scalar sample) {
  require(!image.isCube(), "a cube can only be sampled");
  at.truncate(std::min<size_t>(at.size(), image.dimensions + image.isArray));
  at.resize(3, c.t.i32(0));
  if (image.isMultisampled) at[2] = planeOf(c.b, at[2], sample);
  return at;
}

Leaves fetch(Call& c, const Image& image, const Leaves& coordinate, Scalar levelOrSample) {
  Leaves at = placeOf(c, image, coordinate, levelOrSample);
  bool hasLevels = !image.isMultisampled && resourceAt(c, 0).resourceClass == ResourceClass::ShaderResource;
  Scalar level = hasLevels ? levelOrSample : c.t.i32(0);
  Leaves components = receiveTexel(c.b, c.type, [&](Scalar texel) {
    RL_LIBRARY(rl_image_fetch)(c.b, image.descriptor, image.shapeOperand, at[0], at[1], at[2], level, texel);
  });
  return withStatus(c, components);
}

Meaning load(Call& c) {
  Image image = imageOf(c);
  Leaves offsets = offsetsOf(c, image, c.slice(5, 3), kOffsetBits);
  return fetch(c, image,
               mapLeaves([&](Scalar x, Scalar y) { return c.b.CreateAdd(x, y); }, c.slice(2, 3), offsets),
               c[1]);
}

Meaning write(Call& c, const Leaves& coordinate, const Leaves& components, Scalar sample) {
  Image image = imageOf(c, true);
  Leaves at = placeOf(c, image, coordinate, sample);
  Component component = resourceAt(c, 0).component;
  Leaves words = wordsOfTexel(c.b, components, component == Component::I16 || component == Component::I32);
  RL_LIBRARY(rl_image_write)(c.b, image.descriptor, image.shapeOperand, c.t.i32(0), at[0], at[1], at[2],
                             words[0], words[1], words[2], words[3]);
  return {};
}

Meaning samplePosition(Call& c) {
  Image image = imageOf(c);
  Scalar exists =
      c.b.CreateAnd(c.b.CreateICmpULT(c[1], c.t.i32(abi::kSampleCount)), c.b.getInt1(image.isMultisampled));
  auto fromCentre = [&](unsigned axis) {
    return c.b.CreateFSub(ir::createSamplePosition(c.b, exists, c[1], axis),
                          llvm::ConstantFP::get(c.b.getFloatTy(), 0.5));
  };
  return Leaves{fromCentre(0), fromCentre(1)};
}

// --- Sampling.

// What samples and gathers share. Their operands start with a texture, a sampler, a coordinate and offsets.
class Lookup {
 public:
  Lookup(Call& c, unsigned coordinates = 4) : c_(c), image_(imageOf(c)), at_(c.slice(2, coordinates)) {
    require(!image_.isMultisampled, "a multisampled texture cannot be sampled");
    sampler_ = locate(c, 1, resourceAt(c, 1).shape == Shape::Sampler).descriptor;
    at_.truncate(std::min(coordinates, image_.dimensions + image_.isArray));
    at_.resize(4, zero());
  }

  Lookup& compare(unsigned reference) {
    reference_ = c_[reference];
    return *this;
  }

  // A copy of the sampler holds the least level.
  Lookup& clamp(unsigned least) {
    if (c_.isUndefined(least) || c_[least] == zero()) return *this;
    Scalar copy = allocate(c_.b, sizeof(abi::SamplerDescriptor), 4, "sampler");
    c_.b.CreateMemCpy(copy, llvm::Align(4), sampler_, llvm::Align(4), sizeof(abi::SamplerDescriptor));
    for (size_t limit : {kLeastLevel, kMostLevel})
      c_.b.CreateStore(c_.b.CreateMaxNum(samplerField(limit), c_[least]),
                       ir::createOffset(c_.b, copy, limit));
    sampler_ = copy;
    return *this;
  }

  Meaning atLevel(Scalar level) { return sample(RL_LIBRARY(rl_image_sample), level); }
  Meaning atFirstLevel() { return atLevel(zero()); }
  Meaning byGradients(unsigned first) {
    return byGradients(zero(), c_.slice(first, 3), c_.slice(first + 3, 3));
  }
  Meaning byQuad(Scalar bias = nullptr) {
    Leaves dx = gradient(0);
    return byGradients(bias ? bias : zero(), dx, gradient(1));
  }

  Leaves gather(llvm::Type* type, uint32_t component) {
    require(image_.dimensions == 2 || image_.isCube(), "only 2D textures and cubes can be gathered from");
    Leaves offsets = offsetsOf(c_, image_, c_.slice(6, 2), kGatherOffsetBits);
    return receiveTexel(c_.b, type, [&](Scalar texel) {
      RL_LIBRARY(rl_image_gather)(c_.b, image_.descriptor, sampler_, image_.shapeOperand, at_[0], at_[1],
                                  at_[2], at_[3], offsets[0], offsets[1], compares(), reference(),
                                  c_.t.i32(component), texel);
    });
  }

  Scalar levelOfDetail(Scalar isClamped) {
    Builder& b = c_.b;
    Leaves dx = gradient(0), dy = gradient(1);
    Scalar wanted = receiveTexel(c_.b, b.getFloatTy(), [&](Scalar levels) {
      RL_LIBRARY(rl_image_lod)(b, image_.descriptor, sampler_, image_.shapeOperand, at_[0], at_[1], at_[2],
                               dx[0], dx[1], dx[2], dy[0], dy[1], dy[2], levels);
    })[1];
    Scalar level = b.CreateMaxNum(wanted, samplerField(kLeastLevel));
    level = b.CreateMinNum(level, samplerField(kMostLevel));
    Scalar last = b.CreateSub(RL_LIBRARY(rl_image_levels)(b, image_.descriptor), c_.t.i32(1));
    level = b.CreateMaxNum(b.CreateMinNum(level, b.CreateSIToFP(last, b.getFloatTy())), zero());
    return b.CreateSelect(isClamped, level, wanted);
  }

 private:
  static constexpr size_t kLeastLevel = offsetof(abi::SamplerDescriptor, minLod);
  static constexpr size_t kMostLevel = offsetof(abi::SamplerDescriptor, maxLod);

  Scalar zero() const { return llvm::ConstantFP::getZero(c_.b.getFloatTy()); }
  Scalar compares() const { return c_.t.i32(reference_ != nullptr); }
  Scalar reference() const { return reference_ ? reference_ : zero(); }
  Scalar samplerField(size_t offset) const {
    return ir::createInvariantLoad(c_.b, c_.b.getFloatTy(), ir::createOffset(c_.b, sampler_, offset));
  }

  Leaves gradient(unsigned axis) const {
    Leaves changes(3, zero());
    for (unsigned i = 0; i < image_.dimensions; ++i) changes[i] = derivativeOf(c_.t, at_[i], axis, false);
    return changes;
  }

  Meaning byGradients(Scalar bias, const Leaves& dx, const Leaves& dy) {
    return sample(RL_LIBRARY(rl_image_sample_gradient), bias, dx[0], dx[1], dx[2], dy[0], dy[1], dy[2]);
  }

  template <class Function, class... Scalars>
  Meaning sample(Function function, Scalars... levelOperands) {
    Leaves offsets = offsetsOf(c_, image_, c_.slice(6, 3), kOffsetBits);
    Leaves components = receiveTexel(c_.b, c_.type, [&](Scalar texel) {
      function(c_.b, image_.descriptor, sampler_, image_.shapeOperand, at_[0], at_[1], at_[2], at_[3],
               offsets[0], offsets[1], offsets[2], compares(), reference(), levelOperands..., texel);
    });
    return withStatus(c_, components);
  }

  Call& c_;
  Image image_;
  Leaves at_;
  Scalar sampler_;
  Scalar reference_ = nullptr;
};

// The view has one unsigned channel of the result's width, or two for 64 bits.
Meaning gatherRaw(Call& c) {
  Lookup lookup(c);
  if (!c.type->isIntegerTy(64)) return withStatus(c, lookup.gather(c.type, 0));
  Leaves low = lookup.gather(c.b.getInt32Ty(), 0);
  auto combine = [&](Scalar first, Scalar second) { return reinterpret(c.b, {first, second}, c.type)[0]; };
  return withStatus(c, mapLeaves(combine, low, lookup.gather(c.b.getInt32Ty(), 1)));
}

// clang-format off
constexpr Operation kOperations[] = {
    {60, "Sample", "HHffffiiif", "hfwi", [](Call& c) { return Lookup(c).clamp(9).byQuad(); }, kUsesQuads},
    {61, "SampleBias", "HHffffiiiff", "hfwi", [](Call& c) { return Lookup(c).clamp(10).byQuad(c[9]); }, kUsesQuads},
    {62, "SampleLevel", "HHffffiiif", "hfwi", [](Call& c) { return Lookup(c).atLevel(c[9]); }},
    {63, "SampleGrad", "HHffffiiifffffff", "hfwi", [](Call& c) { return Lookup(c).clamp(15).byGradients(9); }},
    {64, "SampleCmp", "HHffffiiiff", "hf", [](Call& c) { return Lookup(c).compare(9).clamp(10).byQuad(); }, kUsesQuads},
    {65, "SampleCmpLevelZero", "HHffffiiif", "hf", [](Call& c) { return Lookup(c).compare(9).atFirstLevel(); }},
    {66, "TextureLoad", "Hiiiiiii", "hfwi", load},
    {67, "TextureStore", "Hiiittttc", "hfwi", [](Call& c) { return write(c, c.slice(1, 3), c.slice(4, 4), c.t.i32(0)); }},
    {71, "CheckAccessFullyMapped", "i", "", [](Call& c) -> Meaning { return c.b.CreateIsNotNull(c[0]); }},
    {73, "TextureGather", "HHffffiii", "hfwi", [](Call& c) -> Meaning { return withStatus(c, Lookup(c).gather(c.type, c.constant(8, 4))); }},
    {74, "TextureGatherCmp", "HHffffiiif", "hf", [](Call& c) -> Meaning { return withStatus(c, Lookup(c).compare(9).gather(c.type, c.constant(8, 4))); }},
    {75, "Texture2DMSGetSamplePosition", "Hi", "", samplePosition},
    {81, "CalculateLOD", "HHfffb", "", [](Call& c) -> Meaning { return Lookup(c, 3).levelOfDetail(c[5]); }, kUsesQuads},
    {223, "TextureGatherRaw", "HHffffii", "wil", gatherRaw},
    {224, "SampleCmpLevel", "HHffffiiiff", "hf", [](Call& c) { return Lookup(c).compare(9).atLevel(c[10]); }},
    {225, "TextureStoreSample", "Hiiittttci", "hfwi", [](Call& c) { return write(c, c.slice(1, 3), c.slice(4, 4), c[9]); }},
    {254, "SampleCmpGrad", "HHffffiiiffffffff", "hf", [](Call& c) { return Lookup(c).compare(9).clamp(16).byGradients(10); }},
    {255, "SampleCmpBias", "HHffffiiifff", "hf", [](Call& c) { return Lookup(c).compare(9).clamp(11).byQuad(c[10]); }, kUsesQuads},
};
// clang-format on

}  // namespace

bool hasTexels(const Declaration& resource) { return resource.shape <= Shape::TypedBuffer; }

Leaves loadTypedElement(Call& c, Scalar index) { return fetch(c, imageOf(c), {index}, c.t.i32(0)); }

void storeTypedElement(Call& c, Scalar index, const Leaves& components) {
  write(c, {index}, components, c.t.i32(0));
}

Scalar addressOfTexel(Call& c, const Leaves& coordinate) {
  Image image = imageOf(c, true);
  Leaves at = placeOf(c, image, coordinate, c.t.i32(0));
  return RL_LIBRARY(rl_image_texel_address)(c.b, image.descriptor, image.shapeOperand, at[0], at[1], at[2],
                                            c.t.i32(c.type->getScalarSizeInBits() / 8), sparePage(c.b, true));
}

// A level that does not exist has no size.
Leaves dimensionsOfTexture(Call& c, Scalar level) {
  Image image = imageOf(c);
  Scalar levels = RL_LIBRARY(rl_image_levels)(c.b, image.descriptor);
  auto size = [&](unsigned component) {
    Scalar side =
        RL_LIBRARY(rl_image_size)(c.b, image.descriptor, image.shapeOperand, level, c.t.i32(component));
    return level == c.t.i32(0) ? side : c.b.CreateSelect(c.b.CreateICmpULT(level, levels), side, c.t.i32(0));
  };
  Scalar samples = c.t.i32(image.isMultisampled ? abi::kSampleCount : 1);
  Leaves sizes;
  for (unsigned axis = 0; axis < (image.isCube() ? 2 : image.dimensions); ++axis) sizes.push_back(size(axis));
  if (image.isArray) sizes.push_back(c.b.CreateUDiv(size(image.dimensions), samples));
  sizes.resize(3, c.t.i32(0));
  return join(sizes, c.b.CreateMul(levels, samples));
}

Leaves withStatus(Call& c, const Leaves& components) { return join(components, c.t.i32(1)); }

std::span<const Operation> textureOperations() { return kOperations; }

}  // namespace rl::dxil

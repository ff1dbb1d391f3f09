// Image instructions, as calls to the shader library.
#include "shaderlib/images.h"

#include "abi/multisample.h"
#include "frontend/common/library.h"
#include "frontend/spirv/image_formats.h"
#include "frontend/spirv/instructions.h"
#include "frontend/spirv/memory.h"
#include "frontend/spirv/pointers.h"

namespace rl::spirv {
namespace {

using Operand = spv::ImageOperandsShift;

struct Image {
  const Type* type;
  Scalar descriptor;
  Scalar sampler;  // of a sampled image
  Scalar shape;
  unsigned dimensions;  // of a sampling coordinate, without the layer
};

std::pair<abi::ImageShape, unsigned> shapeOf(const ImageTraits& image) {
  switch (image.dim) {
    case spv::Dim::Dim1D:
    case spv::Dim::Buffer:
      return {image.isArrayed ? abi::k1DArray : abi::k1D, 1};
    case spv::Dim::Dim2D:
      return {image.isArrayed ? abi::k2DArray : abi::k2D, 2};
    case spv::Dim::SubpassData:
      return {abi::k2DArray, 2};
    case spv::Dim::Dim3D:
      return {abi::k3D, 3};
    case spv::Dim::Cube:
      return {image.isArrayed ? abi::kCubeArray : abi::kCube, 3};
    default:
      refuse("image dimension ", nameOf(image.dim));
  }
}

Image imageOf(Translator& t, const Value& value) {
  bool isSampled = value.type->kind == Kind::SampledImage;
  require(isSampled || value.type->kind == Kind::Image, "the operand is not an image");
  auto [shape, dimensions] = shapeOf(value.type->image);
  return {value.type, usableDescriptor(t, value.leaves[0]),
          isSampled ? usableDescriptor(t, value.leaves[1]) : nullptr, t.i32(shape), dimensions};
}

// The word of an optional operand, given that of their mask; 0 if it is absent.
unsigned wordOf(Translator& t, unsigned maskWord, Operand operand) {
  uint32_t mask = t.instruction().wordOrZero(maskWord);
  uint32_t bit = 1u << unsigned(operand);
  if (!(mask & bit)) return 0;
  uint32_t earlier = mask & (bit - 1);
  return maskWord + 1 + std::popcount(earlier) + bool(earlier & uint32_t(spv::ImageOperandsMask::Grad));
}

// Four components: those of the operand at `word`, if that is not 0, and then zeros.
Leaves integersAt(Translator& t, unsigned word) {
  Leaves leaves;
  if (word)
    leaves = mapLeaves([&](Scalar x) { return t.b.CreateSExtOrTrunc(x, t.b.getInt32Ty()); },
                       t.numbers(word, Number::Int));
  leaves.resize(4, t.i32(0));
  return leaves;
}

Leaves floatsAt(Translator& t, unsigned word) {
  Leaves leaves = mapLeaves([&](Scalar x) { return t.b.CreateFPCast(x, t.b.getFloatTy()); },
                            t.numbers(word, Number::Float));
  leaves.resize(4, llvm::ConstantFP::getZero(t.b.getFloatTy()));
  return leaves;
}

// A coordinate may have more components than the image has use for.
Leaves keepFirst(Leaves leaves, unsigned count) {
  std::fill(leaves.begin() + std::min(count, 4u), leaves.end(),
            llvm::Constant::getNullValue(leaves[0]->getType()));
  return leaves;
}

Leaves texelCoordinate(Translator& t, const Image& image, unsigned word) {
  return keepFirst(integersAt(t, word), image.dimensions + image.type->image.isArrayed);
}

Leaves offsetAt(Translator& t, unsigned maskWord) {
  return integersAt(
      t, std::max(wordOf(t, maskWord, Operand::ConstOffset), wordOf(t, maskWord, Operand::Offset)));
}

// Runs `call` with room for a texel, and gives as much of it as the result has components.
Leaves receiveResult(Translator& t, auto call) {
  llvm::Type* type = t.resultLeaf(Number::Any);
  require(t.resultType().scalarCount <= 4, "a texel has at most four components");
  Leaves leaves = receiveTexel(t, type, call);
  leaves.resize(t.resultType().scalarCount);
  return leaves;
}

Scalar formatOf(Translator& t, const Image& image) { return t.i32(vulkanFormatOf(image.type->image.format)); }

Leaves read(Translator& t, const Image& image) {
  Leaves at = texelCoordinate(t, image, 4);
  return receiveResult(t, [&](Scalar texel) {
    RL_LIBRARY(rl_image_read)(t, image.descriptor, image.shape, formatOf(t, image), at[0], at[1], at[2],
                              texel);
  });
}

void write(Translator& t) {
  Image image = imageOf(t, t.value(1, Kind::Image));
  Leaves at = texelCoordinate(t, image, 2);
  bool isSigned = image.type->element->isSigned || wordOf(t, 4, Operand::SignExtend);
  Leaves texel = wordsOfTexel(t, t.numbers(3, Number::Any), isSigned);
  RL_LIBRARY(rl_image_write)(t, image.descriptor, image.shape, formatOf(t, image), at[0], at[1], at[2],
                             texel[0], texel[1], texel[2], texel[3]);
}

// Where the coordinates of an input attachment start.
Leaves fragmentPlace(Translator& t) {
  t.requireStage({Stage::Fragment});
  t.stage.flags.insert(ir::kReadsAttachments);
  auto pixel = [&](unsigned axis) {
    return t.b.CreateFPToSI(ir::createStageValue(t.b, ir::StageValue::FragCoord, axis), t.b.getInt32Ty());
  };
  return {pixel(0), pixel(1), ir::createStageValue(t.b, ir::StageValue::Layer), t.i32(0)};
}

bool isAttachment(const Image& image) { return image.type->image.dim == spv::Dim::SubpassData; }

Leaves fetch(Translator& t, Image image) {
  Leaves offset = isAttachment(image) ? fragmentPlace(t) : offsetAt(t, 5);
  Leaves at = mapLeaves([&](Scalar x, Scalar y) { return t.b.CreateAdd(x, y); }, texelCoordinate(t, image, 4),
                        offset);
  Scalar level = integersAt(t, wordOf(t, 5, Operand::Lod))[0];
  if (image.type->image.isMultisampled) {
    image.shape = t.i32(abi::k2DArray);
    at[2] = planeOf(t, at[2], integersAt(t, wordOf(t, 5, Operand::Sample))[0]);
  }
  return receiveResult(t, [&](Scalar texel) {
    RL_LIBRARY(rl_image_fetch)(t, image.descriptor, image.shape, at[0], at[1], at[2], level, texel);
  });
}

// The operands that samples and gathers share.
struct Lookup {
  Image image;
  Leaves at;
  Scalar compares, reference;
};

Lookup lookupOf(Translator& t, bool compares, bool projects) {
  Image image = imageOf(t, t.value(3, Kind::SampledImage));
  Leaves at = floatsAt(t, 4);
  Scalar reference = compares ? floatsAt(t, 5)[0] : llvm::ConstantFP::getZero(t.b.getFloatTy());
  if (projects) {
    for (unsigned i = 0; i < image.dimensions; ++i) at[i] = t.b.CreateFDiv(at[i], at[image.dimensions]);
    if (compares) reference = t.b.CreateFDiv(reference, at[image.dimensions]);
  }
  return {image, keepFirst(at, image.dimensions + image.type->image.isArrayed), t.i32(compares), reference};
}

// Coarse, so that a quad reads one level.
Leaves gradientOf(Translator& t, const Lookup& lookup, unsigned axis) {
  Leaves gradient(3, llvm::ConstantFP::getZero(t.b.getFloatTy()));
  for (unsigned i = 0; i < lookup.image.dimensions; ++i)
    gradient[i] = derivativeOf(t, lookup.at[i], axis, false);
  return gradient;
}

Leaves queryLod(Translator& t) {
  Lookup lookup = lookupOf(t, false, false);
  Leaves dx = gradientOf(t, lookup, 0);
  Leaves dy = gradientOf(t, lookup, 1);
  return receiveResult(t, [&](Scalar levels) {
    RL_LIBRARY(rl_image_lod)(t, lookup.image.descriptor, lookup.image.sampler, lookup.image.shape,
                             lookup.at[0], lookup.at[1], lookup.at[2], dx[0], dx[1], dx[2], dy[0], dy[1],
                             dy[2], levels);
  });
}

Leaves sample(Translator& t) {
  // The eight opcodes have a bit for each choice.
  const unsigned form = unsigned(t.opcode()) - unsigned(Op::OpImageSampleImplicitLod);
  const bool isExplicit = form & 1, compares = form & 2, projects = form & 4;
  unsigned maskWord = 5 + compares;
  Lookup lookup = lookupOf(t, compares, projects);
  Leaves offset = offsetAt(t, maskWord);
  auto call = [&](auto function, auto... levelOperands) {
    const auto& [image, at, isComparison, reference] = lookup;
    return receiveResult(t, [&](Scalar texel) {
      function(t, image.descriptor, image.sampler, image.shape, at[0], at[1], at[2], at[3], offset[0],
               offset[1], offset[2], isComparison, reference, levelOperands..., texel);
    });
  };
  if (unsigned word = wordOf(t, maskWord, Operand::Lod))
    return call(RL_LIBRARY(rl_image_sample), floatsAt(t, word)[0]);
  unsigned word = wordOf(t, maskWord, Operand::Grad);
  require(word || !isExplicit, "it has neither Lod nor Grad");
  Leaves dx = word ? floatsAt(t, word) : gradientOf(t, lookup, 0);
  Leaves dy = word ? floatsAt(t, word + 1) : gradientOf(t, lookup, 1);
  word = wordOf(t, maskWord, Operand::Bias);
  Scalar bias = word ? floatsAt(t, word)[0] : llvm::ConstantFP::getZero(t.b.getFloatTy());
  return call(RL_LIBRARY(rl_image_sample_gradient), bias, dx[0], dx[1], dx[2], dy[0], dy[1], dy[2]);
}

Leaves gather(Translator& t) {
  bool isComparison = t.opcode() == Op::OpImageDrefGather;
  const auto [image, at, compares, reference] = lookupOf(t, isComparison, false);
  Scalar component = isComparison ? t.i32(0) : t.index(5);
  auto gatherAt = [&](llvm::ArrayRef<Scalar> offset) {
    return receiveResult(t, [&](Scalar texel) {
      RL_LIBRARY(rl_image_gather)(t, image.descriptor, image.sampler, image.shape, at[0], at[1], at[2], at[3],
                                  offset[0], offset[1], compares, reference, component, texel);
    });
  };
  unsigned word = wordOf(t, 6, Operand::ConstOffsets);
  if (!word) return gatherAt(offsetAt(t, 6));
  Value offsets = t.value(word);
  require(offsets.type->hasLeaves(Leaves(8, t.i32(0))), "ConstOffsets must be four pairs of integers");
  // Each offset contributes the texel at (i0, j0), which a gather returns last.
  Leaves result;
  for (size_t i = 0; i < 8; i += 2)
    result.push_back(gatherAt(llvm::ArrayRef(offsets.leaves).slice(i, 2)).back());
  return result;
}

Leaves querySize(Translator& t, Scalar level) {
  Image image = imageOf(t, t.value(3));
  llvm::Type* type = t.resultLeaf(Number::Int);
  Leaves size;
  for (unsigned i = 0; i < t.resultType().scalarCount; ++i)
    size.push_back(t.b.CreateZExtOrTrunc(
        RL_LIBRARY(rl_image_size)(t, image.descriptor, image.shape, level, t.i32(i)), type));
  if (image.type->image.isMultisampled && size.size() > 2)
    size[2] = t.b.CreateUDiv(size[2], llvm::ConstantInt::get(type, abi::kSampleCount));
  return size;
}

Pointer texelPointer(Translator& t) {
  Image image = imageOf(t, load(t, t.pointer(3)));
  const Type& texel = t.pointeeOf(t.resultType());
  require(texel.size == 4 || texel.size == 8, "an atomic texel must have 32 or 64 bits");
  Leaves at = texelCoordinate(t, image, 4);
  Scalar address = RL_LIBRARY(rl_image_texel_address)(t, image.descriptor, image.shape, at[0], at[1], at[2],
                                                      t.i32(texel.size), sparePage(t, true));
  return {.pointee = &texel, .space = Space::Physical, .base = address};
}

}  // namespace

bool translateImage(Translator& t) {
  switch (t.opcode()) {
    case Op::OpSampledImage:
      t.define(Leaves{t.value(3, Kind::Image).leaves[0], t.value(4, Kind::Sampler).leaves[0]});
      break;
    case Op::OpImage:
      t.define(t.value(3, Kind::SampledImage).leaves[0]);
      break;
    case Op::OpImageRead: {
      Image image = imageOf(t, t.value(3));
      t.define(isAttachment(image) ? fetch(t, image) : read(t, image));
      break;
    }
    case Op::OpImageWrite:
      write(t);
      break;
    case Op::OpImageFetch:
      t.define(fetch(t, imageOf(t, t.value(3))));
      break;
    case Op::OpImageSampleImplicitLod:
    case Op::OpImageSampleProjImplicitLod:
    case Op::OpImageSampleDrefImplicitLod:
    case Op::OpImageSampleProjDrefImplicitLod:
    case Op::OpImageSampleExplicitLod:
    case Op::OpImageSampleProjExplicitLod:
    case Op::OpImageSampleDrefExplicitLod:
    case Op::OpImageSampleProjDrefExplicitLod:
      t.define(sample(t));
      break;
    case Op::OpImageGather:
    case Op::OpImageDrefGather:
      t.define(gather(t));
      break;
    case Op::OpImageQuerySize:
      t.define(querySize(t, t.i32(0)));
      break;
    case Op::OpImageQuerySizeLod:
      t.define(querySize(t, t.index(4)));
      break;
    case Op::OpImageQueryLod:
      t.define(queryLod(t));
      break;
    case Op::OpImageQueryLevels:
      t.define(RL_LIBRARY(rl_image_levels)(t, imageOf(t, t.value(3)).descriptor));
      break;
    case Op::OpImageQuerySamples:  // the image has one level, or none if it is null
      t.define(t.b.CreateMul(RL_LIBRARY(rl_image_levels)(t, imageOf(t, t.value(3)).descriptor),
                             t.i32(abi::kSampleCount)));
      break;
    case Op::OpImageTexelPointer:
      t.define(texelPointer(t));
      break;
    default:
      return false;
  }
  return true;
}

}  // namespace rl::spirv

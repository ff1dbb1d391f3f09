// What `run` has for any shader that asks for it by name.
#pragma once

#include <optional>

#include "raylathe/parameter.h"
#include "scene/scene.h"

namespace rl::tool {

enum class Offer { Image, Frame, Scene, Vertices, Indices, Geometries, Materials, Textures, Samplers };

// RlFrame in raylathe.glsl and raylathe.cl.
struct alignas(16) Frame {
  Matrix cameraToWorld;  // by columns
  uint32_t width, height;
  uint32_t sampleIndex, sampleCount;
  float tanHalfFov;
};

// Takes the name of a variable or a block, such as rlFrame or RlFrame.
std::optional<Offer> offerNamed(std::string_view name);

// A buffer of pixels may stand for the image.
Status checkType(Offer offer, const raylathe::Parameter& parameter);

// Each on a new line.
std::string listOffers();

}  // namespace rl::tool

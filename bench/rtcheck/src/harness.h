// What both programs share: options, the frame loop, image files and the JSON report.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "scene.h"

constexpr uint32_t kMaxSegments = 8;  // longest path, in rays

struct Options {
  std::string shaders = "shaders", workload, scene = "room", out, raw;
  uint32_t seed = 1, width = 640, height = 360, spp = 1, frames = 5, minMs = 0;
  uint32_t micromapLevel = 0;  // 0 for no micromaps
  bool validate = false;
};

struct Pixel {
  Vec3 color;
  float rays;
};

struct Duration {
  double wallMs = 0, cpuMs = 0;
};

struct Result {
  std::string device;
  // The scene is built twice, since a builder's first run may start threads or compile its own kernels.
  Duration setup, firstBuild, build, compile, firstFrame, medianFrame;
  size_t frames = 0;
  std::vector<Pixel> image;
};

// The device or renderer cannot run this workload; the program exits with status 3.
struct Unsupported : std::runtime_error {
  using runtime_error::runtime_error;
};

Duration measure(const std::function<void()>& work);

// Times the frames. Each gets its own random stream, and the last always gets stream 0, so that the
// image does not depend on the number of frames.
void runFrames(const Options& options, Result& result, const std::function<void(uint32_t stream)>& render);

int runProgram(int argc, char** argv, Result (*render)(const Options&, Scene&));

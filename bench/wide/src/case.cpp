#include "case.h"

#include <fstream>
#include <iostream>

#include "../../rtcheck/src/gpu.h"

namespace {

Case parse(char** words) {
  return {words[0],
          uint32_t(std::stoul(words[1])),
          {.shaders = words[6],
           .workload = words[2],
           .scene = words[3],
           .raw = words[7],
           .width = uint32_t(std::stoul(words[4])),
           .height = uint32_t(std::stoul(words[5])),
           .frames = 3,
           .minMs = uint32_t(std::stoul(words[8]))}};
}

std::ostream& operator<<(std::ostream& out, Duration duration) {
  return out << "{\"wall\": " << duration.wallMs << ", \"cpu\": " << duration.cpuMs << "}";
}

}  // namespace

int runCase(int argc, char** argv, Result (*run)(const Case&)) try {
  if (argc != 10)
    throw std::runtime_error("the arguments are JOB COUNT WORKLOAD SCENE WIDTH HEIGHT SHADERS RAW MIN_MS");
  const Case what = parse(argv + 1);
  const Result result = run(what);
  std::ofstream(what.options.raw, std::ios::binary)
      .write(reinterpret_cast<const char*>(result.image.data()), result.image.size() * sizeof(Pixel));
  std::cout << "{\"build\": " << result.build << ", \"compile\": " << result.compile
            << ", \"first\": " << result.firstFrame << ", \"frame\": " << result.medianFrame << "}\n";
  return Gpu::validationMessages() > 0;
} catch (const std::exception& error) {
  std::cerr << argv[0] << ": " << error.what() << "\n";
  return 1;
}

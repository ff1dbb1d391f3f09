#pragma once

#include "arguments/data_buffer.h"
#include "arguments/data_image.h"
#include "arguments/film.h"
#include "arguments/resources.h"
#include "shaders/shader_set.h"

namespace rl::tool {

// One run: its arguments, its launches and its outputs.
class Job {
 public:
  Job(const raylathe::Device& device, const RunOptions& options, ShaderSet shaders, Bindings bindings);

  // Makes the picture and reads the command line's values and buffers: all that is quick to check.
  Status prepare();
  // Loads the scene, compiles, and launches once for each sample, or until Ctrl-C.
  Status execute();
  Result<std::vector<FileContent>> outputs() const;

 private:
  Status chooseGrid();
  Status prepare(const std::string& key, const Binding& binding);
  Result<raylathe::Resource> createResource(const raylathe::Parameter& parameter,
                                            const ArgumentOptions& given);
  Status launch(const raylathe::Program& program, const raylathe::Arguments& arguments, bool isFirst) const;
  Status takeSamples(uint32_t count, const std::function<Status(uint32_t index)>& launchSample);
  Status checkSpares(const std::vector<std::string>& inputs) const;
  Result<Scene> loadWholeScene() const;
  raylathe::Arguments argumentsFor(const raylathe::Program& program, const World& world,
                                   const raylathe::Buffer& frame) const;

  raylathe::Device device_;
  const RunOptions& options_;
  ShaderSet shaders_;
  Bindings bindings_;
  Size size_;
  Sides grid_;
  std::optional<Film> film_;
  std::vector<DataBuffer> buffers_;
  std::vector<DataImage> images_;
  std::vector<Path> outputPaths_;
  raylathe::Arguments given_;
};

}  // namespace rl::tool

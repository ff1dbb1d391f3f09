#include <assimp/DefaultIOSystem.h>
#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "commands.h"
#include "scene/import.h"

namespace rl::tool {
namespace {

// After a byte-order mark, Assimp skips the first line of these formats or refuses the file.
constexpr std::string_view kTextFormats[] = {".gltf", ".mtl", ".obj", ".off", ".ply"};

class UnmarkedFiles : public Assimp::DefaultIOSystem {
 public:
  Assimp::IOStream* Open(const char* path, const char* mode) override {
    std::unique_ptr<Assimp::IOStream> file(DefaultIOSystem::Open(path, mode));
    if (!file || !std::ranges::count(kTextFormats, extensionOf(path))) return file.release();
    std::string start(kByteOrderMark.size(), 0);
    if (file->Read(start.data(), start.size(), 1) != 1 || start != kByteOrderMark) {
      file->Seek(0, aiOrigin_SET);
      return file.release();
    }
    size_t size = file->FileSize() - start.size();
    auto* rest = new uint8_t[size];
    return new Assimp::MemoryIOStream(rest, file->Read(rest, 1, size), /*own=*/true);
  }
};

// Collects the errors that Assimp reads past, such as a missing file of materials.
class ImportLog : public Assimp::LogStream {
 public:
  ImportLog() {
    Assimp::DefaultLogger::create("", Assimp::Logger::NORMAL, 0)->attachStream(this, Assimp::Logger::Err);
  }
  ImportLog(const ImportLog&) = delete;
  ImportLog& operator=(const ImportLog&) = delete;
  ~ImportLog() override {
    Assimp::DefaultLogger::get()->detachStream(this, Assimp::Logger::Err);
    Assimp::DefaultLogger::kill();
  }

  // A line is "Error, THREAD: MESSAGE".
  void write(const char* line) override {
    std::string_view message(line, std::strcspn(line, "\n"));
    if (size_t colon = message.find(": "); colon != message.npos && errors_.size() < kMaxErrors)
      errors_.emplace(message.substr(colon + 2));
  }

  const std::set<std::string>& errors() const { return errors_; }

 private:
  static constexpr size_t kMaxErrors = 10;
  std::set<std::string> errors_;
};

// Assimp also says that it has no reader if the one for the extension does not recognise the content.
std::string whyUnread(const Assimp::Importer& importer, const Path& path) {
  std::string cause = importer.GetErrorString();
  if (!cause.starts_with("No suitable reader") || !importer.IsExtensionSupported(extensionOf(path)))
    return cause;
  return "it is not a valid " + extensionOf(path) + " file; it may be cut short or have a syntax error";
}

}  // namespace

Result<std::unique_ptr<const aiScene>> importFile(const Path& path) {
  if (access(path.c_str(), R_OK) != 0)
    return invalidInput("cannot read ", path.string(), ": ", std::strerror(errno));
  ImportLog log;
  Assimp::Importer importer;
  importer.SetIOHandler(new UnmarkedFiles);
  if (!importer.ReadFile(path, aiProcess_ValidateDataStructure | aiProcess_Triangulate))
    return invalidInput("cannot read the scene ", path.string(), ": ", whyUnread(importer, path));
  for (const std::string& error : log.errors()) report("warning: " + path.string() + ": " + error);
  return std::unique_ptr<const aiScene>(importer.GetOrphanedScene());
}

}  // namespace rl::tool

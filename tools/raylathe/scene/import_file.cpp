#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <set>

#include "commands.h"
#include "scene/import.h"
#include "scene/scene_files.h"

namespace rl::tool {
namespace {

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

Status checkFaces(const aiMesh& mesh) {
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces))
    for (uint32_t index : std::span(face.mIndices, face.mNumIndices))
      if (index >= mesh.mNumVertices)
        return invalidInput("a face names vertex ", index, " of a mesh that has ", mesh.mNumVertices);
  return {};
}

// Assimp's own validation also refuses what does no harm here, such as an empty mesh or two lights of one
// name.
Status checkIndices(const aiScene& file) {
  for (const aiMesh* mesh : std::span(file.mMeshes, file.mNumMeshes)) {
    if (!mesh || (mesh->mNumVertices && !mesh->mVertices) || (mesh->mNumFaces && !mesh->mFaces))
      return invalidInput("a mesh is incomplete");
    if (mesh->mMaterialIndex >= file.mNumMaterials) return invalidInput("a mesh's material is missing");
    RL_TRY(checkFaces(*mesh));
  }
  for (std::vector<const aiNode*> nodes{file.mRootNode}; !nodes.empty();) {
    const aiNode* node = nodes.back();
    nodes.pop_back();
    if (!node) return invalidInput("a node is missing");
    for (uint32_t mesh : std::span(node->mMeshes, node->mNumMeshes))
      if (mesh >= file.mNumMeshes) return invalidInput("a node's mesh is missing");
    nodes.insert(nodes.end(), node->mChildren, node->mChildren + node->mNumChildren);
  }
  return {};
}

// Assimp's triangulation aborts on a mesh that claims polygons and has none.
void markPolygons(const aiScene& file) {
  for (aiMesh* mesh : std::span(file.mMeshes, file.mNumMeshes)) {
    const bool hasAny = std::ranges::any_of(std::span(mesh->mFaces, mesh->mNumFaces),
                                            [](const aiFace& face) { return face.mNumIndices > 3; });
    mesh->mPrimitiveTypes = hasAny ? aiPrimitiveType_POLYGON : aiPrimitiveType_TRIANGLE;
  }
}

Status read(Assimp::Importer& importer, const Path& path, std::vector<std::string>& sources) {
  importer.SetIOHandler(RL_TRY(SceneFiles::of(path, sources)).release());
  const aiScene* file = importer.ReadFile(path, 0);
  if (!file) return invalidInput(whyUnread(importer, path), hintOfEncoding(path));
  RL_TRY(checkIndices(*file));
  markPolygons(*file);
  if (!importer.ApplyPostProcessing(aiProcess_Triangulate)) return invalidInput(importer.GetErrorString());
  return {};
}

}  // namespace

std::string hintOfEncoding(const Path& path) {
  std::string start(2, 0);
  std::ifstream(path).read(start.data(), std::ssize(start));
  const Status encoding = checkEncoding("it", start);
  return encoding ? "" : "; " + encoding.error().message;
}

Result<std::unique_ptr<const aiScene>> importFile(const Path& path, std::vector<std::string>& sources) {
  if (access(path.c_str(), R_OK) != 0)
    return invalidInput("cannot read ", path.string(), ": ", std::strerror(errno));
  ImportLog log;
  Assimp::Importer importer;
  if (const Status status = read(importer, path, sources); !status)
    return invalidInput("cannot read the scene ", path.string(), ": ", status.error().message);
  for (const std::string& error : log.errors()) report("warning: " + path.string() + ": " + error);
  return std::unique_ptr<const aiScene>(importer.GetOrphanedScene());
}

}  // namespace rl::tool

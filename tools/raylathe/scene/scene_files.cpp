#include "scene/scene_files.h"

#include <assimp/MemoryIOWrapper.h>
#include <strings.h>

#include <algorithm>

#include "scene/gltf.h"
#include "scene/ply.h"

namespace rl::tool {
namespace {

namespace fs = std::filesystem;

// After a byte-order mark, Assimp skips the first line of these formats or refuses the file.
constexpr std::string_view kTextFormats[] = {".fbx", ".mtl", ".obj", ".off"};

std::string decodePercents(std::string name) {
  auto isDigit = [&](size_t i) { return std::isxdigit(static_cast<unsigned char>(name[i])) != 0; };
  for (size_t i = 0; i + 2 < name.size(); ++i)
    if (name[i] == '%' && isDigit(i + 1) && isDigit(i + 2))
      name.replace(i, 3, 1, static_cast<char>(std::stoi(name.substr(i + 1, 2), nullptr, 16)));
  return name;
}

std::optional<Path> findIn(const Path& folder, const Path& name) {
  std::error_code error;
  for (const Path& spelling : {name, Path(decodePercents(name))}) {
    if (fs::exists(folder / spelling, error)) return folder / spelling;
    for (fs::directory_iterator entry(Path(".") / folder, error), end; entry != end; entry.increment(error))
      if (strcasecmp(entry->path().filename().c_str(), spelling.c_str()) == 0)
        return folder / entry->path().filename();
  }
  return std::nullopt;
}

Result<std::optional<std::string>> mend(const Path& path) {
  const std::string extension = extensionOf(path);
  if (extension != ".gltf" && extension != ".glb" && extension != ".ply") return std::nullopt;
  std::string file = RL_TRY(readFile(path));
  RL_TRY(checkEncoding("it", file));
  if (file.starts_with(kByteOrderMark)) file.erase(0, kByteOrderMark.size());
  return RL_TRY(extension == ".ply" ? preparePly(std::move(file)) : prepareGltf(path, std::move(file)));
}

Assimp::IOStream* withoutMark(std::unique_ptr<Assimp::IOStream> file) {
  std::string start(kByteOrderMark.size(), 0);
  if (file->Read(start.data(), start.size(), 1) != 1 || start != kByteOrderMark) {
    file->Seek(0, aiOrigin_SET);
    return file.release();
  }
  const size_t size = file->FileSize() - start.size();
  auto* rest = new uint8_t[size];
  return new Assimp::MemoryIOStream(rest, file->Read(rest, 1, size), /*own=*/true);
}

}  // namespace

std::optional<Path> findNamedFile(const Path& path) {
  std::optional<Path> found = Path();
  for (const Path& part : path)
    if (found) found = findIn(*found, part);
  return found;
}

Result<std::unique_ptr<SceneFiles>> SceneFiles::of(const Path& scene, std::vector<std::string>& opened) {
  opened.push_back(scene);
  return std::make_unique<SceneFiles>(scene, RL_TRY(mend(scene)), opened);
}

bool SceneFiles::Exists(const char* path) const { return findNamedFile(path).has_value(); }

Assimp::IOStream* SceneFiles::Open(const char* path, const char* mode) {
  if (mended_ && path == scene_)
    return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(mended_->data()), mended_->size());
  const Path found = findNamedFile(path).value_or(path);
  std::unique_ptr<Assimp::IOStream> file(DefaultIOSystem::Open(found.c_str(), mode));
  if (!file) return nullptr;
  opened_.push_back(found);
  return std::ranges::count(kTextFormats, extensionOf(found)) ? withoutMark(std::move(file)) : file.release();
}

}  // namespace rl::tool

#include <assimp/commonMetaData.h>
#include <assimp/version.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "scene/import.h"

namespace rl::tool {
namespace {

Matrix lookAlong(const Vec3& eye, Vec3 forward, const Vec3& roughlyUp) {
  Vec3 back = -forward.Normalize();
  Vec3 right = (roughlyUp ^ back).Normalize();
  Vec3 up = back ^ right;
  return {right.x, up.x, back.x, eye.x, right.y, up.y, back.y, eye.y,
          right.z, up.z, back.z, eye.z, 0,       0,    0,      1};
}

bool isFormat(const aiScene& file, std::string_view name) {
  aiString format;
  return file.mMetaData && file.mMetaData->Get(AI_METADATA_SOURCE_FORMAT, format) &&
         std::string_view(format.C_Str()).find(name) != std::string_view::npos;
}

std::optional<Camera> importCamera(const aiScene& file, const aiCamera& source, float pictureAspect) {
  const aiNode* node = file.mRootNode->FindNode(source.mName);
  if (!node || source.mOrthographicWidth != 0) return std::nullopt;
  Matrix toWorld;
  for (; node; node = node->mParent) toWorld = node->mTransformation * toWorld;

  Vec3 position = source.mPosition;
  float aspect = source.mAspect > 0 ? source.mAspect : pictureAspect;
  float tanHalfFov = std::tan(source.mHorizontalFOV / 2) / aspect;
  if (isFormat(file, "glTF")) {
    // Assimp repeats the node's translation here, and before 5.3 it scales the angle and not its tangent.
    position = {};
    aspect = source.mAspect > 0 ? source.mAspect : 1;
    bool scalesAngle = aiGetVersionMajor() == 5 && aiGetVersionMinor() < 3;
    tanHalfFov = scalesAngle ? std::tan(source.mHorizontalFOV / aspect / 2)
                             : std::tan(source.mHorizontalFOV / 2) / aspect;
  }

  aiMatrix3x3 rotation(toWorld);
  Camera camera{lookAlong(toWorld * position, rotation * source.mLookAt, rotation * source.mUp), tanHalfFov};
  bool usable =
      std::abs(camera.toWorld.Determinant() - 1) < 0.01f && std::isfinite(tanHalfFov) && tanHalfFov > 0;
  return usable ? std::optional(camera) : std::nullopt;
}

std::vector<Vec3> cornersOfMeshes(const Scene& scene) {
  std::vector<Vec3> corners;
  for (const Mesh& mesh : scene.meshes) {
    auto [lower, upper] = mesh.bounds();
    for (uint32_t node : mesh.nodes)
      for (int i = 0; i < 8; ++i)
        corners.push_back(scene.nodes[node] * Vec3((i & 1 ? upper : lower).x, (i & 2 ? upper : lower).y,
                                                   (i & 4 ? upper : lower).z));
  }
  return corners;
}

}  // namespace

Camera frameScene(const Scene& scene, float aspect) {
  constexpr float kMargin = 1.08f;
  std::vector<Vec3> corners = cornersOfMeshes(scene);
  Bounds bounds;
  for (const Vec3& corner : corners) bounds.add(corner);
  Vec3 centre = bounds.lower / 2.f + bounds.upper / 2.f;

  Camera camera;
  Vec3 back = Vec3(0.45f, 0.35f, 1).Normalize(), up(0, 1, 0);
  Matrix toView = lookAlong({}, -back, up).Transpose();
  float distance = 0;
  for (const Vec3& corner : corners) {
    Vec3 seen = toView * (corner - centre);
    float reach = kMargin * std::max(std::abs(seen.x) / aspect, std::abs(seen.y));
    distance = std::max(distance, seen.z + reach / camera.tanHalfFov);
  }
  camera.toWorld = lookAlong(centre + back * distance, -back, up);
  return camera;
}

Camera chooseCamera(const aiScene& file, const Scene& scene, float aspect) {
  // Assimp misplaces the cameras of 3ds Max's formats.
  if (isFormat(file, "3DS") || isFormat(file, "ASE")) return frameScene(scene, aspect);
  for (const aiCamera* source : std::span(file.mCameras, file.mNumCameras))
    if (std::optional<Camera> camera = importCamera(file, *source, aspect)) return *camera;
  return frameScene(scene, aspect);
}

}  // namespace rl::tool

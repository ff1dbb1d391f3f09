// What the drawing cases draw.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "../../rtcheck/src/vec.h"

struct Drawing {
  struct Vertex {
    Vec3 position, normal;
    float u, v;
  };

  // The push constants of one draw of all the indices.
  struct Placement {
    Vec3 offset;
    float scale;
    Vec3 tint;
    float alpha;
  };

  std::vector<Vertex> vertices;
  std::vector<uint32_t> indices;
  std::vector<Placement> placements;
  bool isSolid = false;  // culls back faces, and tests depth
  bool blends = false;
};

//   screen:N  N triangles that each fill the screen
//   layers:N  the same, blended
//   balls:N   twelve balls that overlap, with about N triangles in all
//   labels:N  N blended rows of 20 rectangles, each about as large as a letter
Drawing makeDrawing(const std::string& name);

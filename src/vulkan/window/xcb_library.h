// The X libraries are loaded when a program first names a window, so the driver works without them.
#pragma once

#include <xcb/shm.h>
#include <xcb/xcb.h>

#include "support/result.h"

// clang-format off
#define RL_XCB_FUNCTIONS(X) \
  X(xcb_connection_has_error) \
  X(xcb_create_gc_checked) \
  X(xcb_depth_next) \
  X(xcb_depth_visuals) \
  X(xcb_discard_reply) \
  X(xcb_flush) \
  X(xcb_free_gc_checked) \
  X(xcb_generate_id) \
  X(xcb_get_extension_data) \
  X(xcb_get_file_descriptor) \
  X(xcb_get_geometry) \
  X(xcb_get_geometry_reply) \
  X(xcb_get_maximum_request_length) \
  X(xcb_get_setup) \
  X(xcb_get_window_attributes) \
  X(xcb_get_window_attributes_reply) \
  X(xcb_put_image_checked) \
  X(xcb_request_check) \
  X(xcb_screen_allowed_depths_iterator) \
  X(xcb_screen_next) \
  X(xcb_setup_pixmap_formats) \
  X(xcb_setup_roots_iterator)

#define RL_XCB_SHM_FUNCTIONS(X) \
  X(xcb_shm_attach_fd_checked) \
  X(xcb_shm_detach_checked) \
  X(xcb_shm_id) \
  X(xcb_shm_put_image_checked) \
  X(xcb_shm_query_version) \
  X(xcb_shm_query_version_reply)
// clang-format on

namespace rl::vulkan {

// Each member points to the symbol of its name.
struct Xcb {
#define RL_DECLARE(name) decltype(&::name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
  RL_XCB_FUNCTIONS(RL_DECLARE)
  RL_XCB_SHM_FUNCTIONS(RL_DECLARE)
#undef RL_DECLARE
  bool hasShm = false;  // whether libxcb-shm is there, with its symbols
};

const Result<Xcb>& loadXcb();

}  // namespace rl::vulkan

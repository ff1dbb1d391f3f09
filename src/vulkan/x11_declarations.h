// Vulkan's structures for X11, without Xlib's header, whose macros (such as Status and None) clash with ours.
#pragma once

#include <vulkan/vulkan_core.h>
#include <xcb/xcb.h>

struct Display;
using Window = unsigned long;
using VisualID = unsigned long;

#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

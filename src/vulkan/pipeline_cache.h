#pragma once

#include "cache/memory_cache.h"

struct VkPipelineCache_T final : rl::cache::MemoryCache {};

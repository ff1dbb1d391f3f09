#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_scalar_block_layout : require

layout(buffer_reference, scalar) buffer Words { uint at[]; };

// Gpu::Arguments
layout(push_constant, scalar) uniform Arguments {
  Words results;
  uint first;
  uint second;
};

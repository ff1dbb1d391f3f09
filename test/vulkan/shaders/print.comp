#version 460
#extension GL_EXT_debug_printf : require

void main() { debugPrintfEXT("%u workgroup", gl_NumWorkGroups.x); }

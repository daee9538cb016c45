#version 450
#extension GL_EXT_shader_16bit_storage : require
shared Early { uint a; }; // error: needs the extension GL_EXT_shared_memory_block
#extension GL_EXT_shared_memory_block : require
shared Good { uint b; };
shared Several { uint c; } several[2]; // error: cannot be an array
layout(binding = 0) shared Bound { uint d; }; // error: cannot be applied to a 'shared' block
shared uint loose; // error: must be in a 'shared' block
shared float16_t small; // error: needs the extension // error: must be in a 'shared' block
void main() {}

#version 450
// Whole structs and arrays of arrays go between layouts and variables, bools and all.
// options:
// options: target_env="vulkan1.2"
// buffer 0: u32 7 0 0 0 1 0 0 0 2 0 0 0 3 0 0 0 4 0 0 0 0 1 0 0
// expect 1: u32 1 1 2 3 5 _ 0 1 1
struct Item { bool is_set; uint grid[2][2]; bvec2 flags; };
layout(binding = 0, std140) uniform Source { Item source; };
layout(binding = 1, std430) buffer Result { Item result; bool is_changed; };
shared Item between;
Item kept;

void main() {
    between = source;
    kept = between;
    kept.grid[1][1]++;
    result = kept;
    is_changed = result != source;
}

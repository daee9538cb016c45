#version 450
// A load is repeated only after something may have changed the memory.
// options: optimize=True
// check-count 1: OpLoad %int
// check-count 2: OpLoad %uint
// check-count 3: OpLoad %float
// check-count 1: OpStore %tile
// check: OpStore %tile
// check: OpControlBarrier
// check: OpLoad %uint %tile
layout(binding = 0) uniform Constants { int steady; };
layout(binding = 1) buffer Data { uint plain; int sum; float total; };
layout(binding = 2) buffer Shared { coherent float watched; volatile float polled; };
shared uint tile;

void main() {
    tile = 1u;
    tile = plain + plain;
    sum = steady + int(tile);
    barrier();
    sum = steady + int(tile);
    float unused = polled;
    total = watched + watched;
}

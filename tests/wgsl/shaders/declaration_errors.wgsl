struct Twice { a: f32, a: f32 }  // error: there are two members 'a'
struct Open { items: array<f32>, after: f32 }  // error: must be the last member
struct Loose { @align(4) v: vec4f }  // error: '@align' must be at least 16
struct Short { @size(8) v: vec3f }  // error: '@size' must be at least 12
struct Flagged { on: bool }  // error: 'uniform' memory cannot hold 'bool'
struct Huge { a: array<vec3f, 300000000> }  // error: too large

@group(0) @binding(0) var<uniform> flagged: Flagged;
@group(0) @binding(1) var<storage> counter: atomic<u32>;  // error: read-only 'storage' memory
@group(0) @binding(2) var<storage, write> sink: f32;  // error: can be 'read' or 'read_write'
var<storage> unbound: f32;  // error: needs '@group' and '@binding'
var nowhere: f32;  // error: needs an address space
var<workgroup> started = 1;  // error: only a 'private' variable has an initializer
var<immediate> many: array<f32, 2>;  // error: 'immediate' memory cannot hold
var<private> empty: array<f32, 0>;  // error: must be above 0

@id(1) override first = 1;
@id(1) override second = 2;  // error: is already in use
override several = vec2(1);  // error: must be a scalar
var<private> sized: array<f32, first>;  // error: cannot hold 'array<f32, override>'

fn helper(@location(0) x: f32) {}  // error: only for an entry point
@compute fn unsized_kernel() {}  // error: needs '@workgroup_size'
@compute @workgroup_size(1i, 1u) fn mixed() {}  // error: all 'i32' or all 'u32'
@vertex fn placeless() {}  // error: must return '@builtin(position)'
@fragment fn bare(x: f32) {}  // error: needs '@location' or '@builtin'
@fragment fn blurred(@location(0) x: i32) {}  // error: needs '@interpolate(flat)'
@fragment fn crowded(@location(0) x: f32, @location(0) y: f32) {}  // error: already in use
@fragment fn stray(@builtin(vertex_index) i: u32) {}  // error: cannot be an input of a fragment
fn caller() { unsized_kernel(); }  // error: cannot be called

struct Mixed { float a; int b; };
struct Large { float4 a; float b; };
SubpassInput<Mixed> mixed;  // error: up to four components of one scalar type
SubpassInput<Large> large;  // error: up to four components of one scalar type
int16_t small;  // error: needs 16-bit types
vector<float, 5> five;  // error: is not a valid type
struct Twice { int a; int a; };  // error: already declared
cbuffer Overlapping { float4 p : packoffset(c0); float q : packoffset(c0.y); };  // error: overlaps
[[vk::location(0)]] Texture2D misplaced;  // error: cannot stand here
[[vk::ext_decorate(1)]] static int decorated;  // error: is not supported
float broken(float x { return x; }  // error: expected ')'
float silent(bool b) { if (b) return broken(1); }  // error: can end without returning
int again(int n) { return again(n); }  // error: recursive
void unused() { discard; }
void used() { discard; }  // error: only for fragment shaders

struct Vertex {
    float4 position : SV_Position;
    float depth : SV_Depth;  // error: cannot be an output here
    float nameless;  // error: needs a semantic
};
Vertex main() { used(); return (Vertex)again(1); }

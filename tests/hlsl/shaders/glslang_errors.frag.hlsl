// In glslang's dialect most types' names are keywords, and annotations are declarations.
// options: dialect="glslang", auto_bindings=True
float repeated < string label = "fine"; float2 range = { 0, 1 }; >;
float repeated;
int repeated;  // error: already declared
float half, uint;
float float3;  // error: found the type 'float3'
Texture2D<> empty;  // error: expected an expression
struct Bits { int low : 4; };  // error: expected a semantic
struct Output { float4 colour : float4; };  // error: found the type 'float4'
struct Pair { float x, y; };
Pair spread() { return 1; }  // error: cannot convert
float4 main() : SV_Target { Pair assigned = 1; return assigned.x; }
float noted < string "label"; >;  // error: expected a name
// error -1: expected a type

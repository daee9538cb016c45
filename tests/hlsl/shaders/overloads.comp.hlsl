// Enumerations and the least precise numbers are types of their own to overloads.
// options:
// options: enable_16bit_types=True
// expect 0: i32 1 2 3 3 2 1 3 4 5 6 5 7 2 5
enum Side { Left, Right };
enum class Face : uint { Front, Back };
struct Wall { Side side; Face face : 2; };
RWStructuredBuffer<int> result;

int which(Side side) { return 1; }
int which(Face face) { return 2; }
int which(int number) { return 3; }
int precision(min16float2 x) { return 4; }
int precision(min10float2 x) { return 5; }
int precision(min12int x) { return 6; }
int precision(min16int x) { return 7; }
template <typename T> T twice(T a, T b) { return a + b; }

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    Wall wall = { (Side)zero, Face::Back };
    min10float2 coarse = zero + 1;
    result[0] = which(Right);
    result[1] = which(Face::Front);
    result[2] = which(1);
    result[3] = which(wall.side | Right);
    result[4] = which(wall.face);
    result[5] = which(zero ? Left : wall.side);
    result[6] = which(wall.side + wall.side);
    result[7] = precision((min16float2)zero);
    result[8] = precision(coarse);
    result[9] = precision((min12int)zero);
    __decltype(coarse) alike = 0;
    result[10] = precision(alike);
    result[11] = precision((min16int)zero);
    result[12] = twice(coarse, coarse * 1).y;
    result[13] = dot(int4(wall.side, Right, wall.side.xx + 2), 1);
}

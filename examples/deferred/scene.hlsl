// The four shaders of the deferred scene, in HLSL.

static const int BALLS = 26;
static const int LIGHTS = 4;
static const uint SEGMENTS = 48;
static const float PI = 3.14159265;
static const uint2 CORNERS[6] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};

struct Ball {
    float3 centre;
    float3 radii;
    float3 colour;
};

struct Light {
    float3 position;
    float3 colour;
};

struct Scene {
    float4x4 view_projection;
    float3 eye;
    Ball balls[BALLS];
    Light lights[LIGHTS];
};

[[vk::binding(0)]] ConstantBuffer<Scene> scene;
[[vk::input_attachment_index(0), vk::binding(1)]] SubpassInput<float3> positions;
[[vk::input_attachment_index(1), vk::binding(2)]] SubpassInput<float3> normals;
[[vk::input_attachment_index(2), vk::binding(3)]] SubpassInput colours;

struct Vertex {
    float4 clip : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float3 colour : COLOR;
};

Vertex balls(uint index : SV_VertexID, uint instance : SV_InstanceID) {
    uint quad = index / 6;
    uint2 cell = uint2(quad % SEGMENTS, quad / SEGMENTS) + CORNERS[index % 6];
    float2 angle = float2(cell) * float2(2 * PI, PI) / SEGMENTS;
    float3 direction = {cos(angle.x) * sin(angle.y), cos(angle.y), sin(angle.x) * sin(angle.y)};

    Ball ball = scene.balls[instance];
    Vertex vertex;
    vertex.position = ball.centre + direction * ball.radii;
    vertex.normal = direction / ball.radii;
    vertex.colour = ball.colour;
    vertex.clip = mul(float4(vertex.position, 1), scene.view_projection);
    return vertex;
}

void surface(Vertex vertex, out float4 position : SV_Target0, out float4 normal : SV_Target1,
             out float4 colour : SV_Target2) {
    position = float4(vertex.position, 1);
    normal = float4(normalize(vertex.normal), 0);
    colour = float4(vertex.colour, 1);
}

float4 screen(uint index : SV_VertexID) : SV_Position {
    return float4(float2(index & 1, index >> 1) * 4 - 1, 0, 1);
}

float visibility(float3 position, float3 to_light, float range) {
    float seen = 1;
    for (int i = 0; i < BALLS - 1; i++) {
        float3 to_ball = scene.balls[i].centre - position;
        float along = dot(to_ball, to_light);
        if (along > 0 && along < range) {
            float gap = length(to_ball - along * to_light) - scene.balls[i].radii.x;
            seen *= smoothstep(-0.06, 0.06, gap / along);
        }
    }
    return seen;
}

float4 lighting() : SV_Target {
    float3 position = positions.SubpassLoad();
    float3 normal = normals.SubpassLoad();
    float4 colour = colours.SubpassLoad();
    float3 to_eye = normalize(scene.eye - position);

    float3 sum = 0.004 * colour.rgb;
    for (int i = 0; i < LIGHTS; i++) {
        float3 offset = scene.lights[i].position - position;
        float range = length(offset);
        float3 to_light = offset / range;
        float facing = saturate(dot(normal, to_light)) * visibility(position, to_light, range);
        float gloss = pow(saturate(dot(normal, normalize(to_light + to_eye))), 90);
        sum += (colour.rgb + gloss) * facing * scene.lights[i].colour / (range * range);
    }
    return float4(sqrt(sum / (sum + 1)) * colour.a, 1);
}

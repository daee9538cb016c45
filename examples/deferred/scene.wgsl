// The four shaders of the deferred scene, in WGSL.
enable chromium_internal_input_attachments;

const BALLS = 26;
const LIGHTS = 4;
const SEGMENTS = 48;
const PI = 3.14159265;
const CORNERS = array<vec2u, 6>(vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(0, 1), vec2(1, 0), vec2(1, 1));

struct Ball {
    centre: vec3f,
    radii: vec3f,
    colour: vec3f,
}

struct Light {
    position: vec3f,
    colour: vec3f,
}

struct Scene {
    view_projection: mat4x4f,
    eye: vec3f,
    balls: array<Ball, BALLS>,
    lights: array<Light, LIGHTS>,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) @input_attachment_index(0) var positions: input_attachment<f32>;
@group(0) @binding(2) @input_attachment_index(1) var normals: input_attachment<f32>;
@group(0) @binding(3) @input_attachment_index(2) var colours: input_attachment<f32>;

struct Vertex {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec3f,
}

struct Surface {
    @location(0) position: vec4f,
    @location(1) normal: vec4f,
    @location(2) colour: vec4f,
}

@vertex
fn balls(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Vertex {
    let quad = index / 6;
    let cell = vec2(quad % SEGMENTS, quad / SEGMENTS) + CORNERS[index % 6];
    let angle = vec2f(cell) * vec2(2 * PI, PI) / SEGMENTS;
    let direction = vec3(cos(angle.x) * sin(angle.y), cos(angle.y), sin(angle.x) * sin(angle.y));

    let ball = scene.balls[instance];
    let position = ball.centre + direction * ball.radii;
    let clip = scene.view_projection * vec4(position, 1);
    return Vertex(clip, position, direction / ball.radii, ball.colour);
}

@fragment
fn surface(seen: Vertex) -> Surface {
    return Surface(vec4(seen.position, 1), vec4(normalize(seen.normal), 0), vec4(seen.colour, 1));
}

@vertex
fn screen(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(index & 1, index >> 1)) * 4 - 1, 0, 1);
}

fn visibility(position: vec3f, to_light: vec3f, range: f32) -> f32 {
    var seen = 1.0;
    for (var i = 0; i < BALLS - 1; i++) {
        let to_ball = scene.balls[i].centre - position;
        let along = dot(to_ball, to_light);
        if along > 0 && along < range {
            let gap = length(to_ball - along * to_light) - scene.balls[i].radii.x;
            seen *= smoothstep(-0.06, 0.06, gap / along);
        }
    }
    return seen;
}

@fragment
fn lighting() -> @location(0) vec4f {
    let position = inputAttachmentLoad(positions).xyz;
    let normal = inputAttachmentLoad(normals).xyz;
    let colour = inputAttachmentLoad(colours);
    let to_eye = normalize(scene.eye - position);

    var sum = 0.004 * colour.rgb;
    for (var i = 0; i < LIGHTS; i++) {
        let offset = scene.lights[i].position - position;
        let range = length(offset);
        let to_light = offset / range;
        let facing = saturate(dot(normal, to_light)) * visibility(position, to_light, range);
        let gloss = pow(saturate(dot(normal, normalize(to_light + to_eye))), 90);
        sum += (colour.rgb + gloss) * facing * scene.lights[i].colour / (range * range);
    }
    return vec4(sqrt(sum / (sum + 1)) * colour.a, 1);
}

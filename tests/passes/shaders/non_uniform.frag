#version 450
#extension GL_EXT_nonuniform_qualifier : require
// options: optimize=True
// check: OpDecorate $image NonUniform
// check: $image = OpLoad
// check: OpImageSampleImplicitLod %v4float $image
layout(binding = 0) uniform sampler2D images[];
layout(location = 0) flat in int which;
layout(location = 0) out vec4 color;

vec4 look(int index) { return texture(images[index], vec2(0.5)); }

void main() {
    nonuniformEXT int index = which;
    color = look(index + 1);
}

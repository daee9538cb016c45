"""GLSL on wgpu-py, with no offset written by hand. It needs the packages numpy and wgpu."""

import wgpu

import spirula

SOURCE = """#version 450
layout(local_size_x = 1) in;
struct Particle { vec3 position; float mass; vec3 velocity; };
layout(binding = 0) uniform Step { float seconds; vec3 force; };
layout(binding = 1) buffer State { Particle particles[]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    particles[i].velocity += force / particles[i].mass * seconds;
    particles[i].position += particles[i].velocity * seconds;
}"""
module = spirula.compile(SOURCE, stage="compute", target_env="wgpu")
step, state = module.reflection.resource("Step"), module.reflection.resource("State")
particles = [{"position": (0, 10, 0), "mass": mass, "velocity": (1, 0, 0)} for mass in (1, 2, 4)]

device = wgpu.gpu.request_adapter_sync().request_device_sync()
uniforms = device.create_buffer_with_data(
    data=step.pack({"seconds": 0.5, "force": (0, -8, 0)}), usage="UNIFORM"
)
storage = device.create_buffer_with_data(
    data=state.pack({"particles": particles}), usage="STORAGE|COPY_SRC"
)
shader = device.create_shader_module(code=module.spirv)
pipeline = device.create_compute_pipeline(layout="auto", compute={"module": shader})
entries = [
    {"binding": step.binding, "resource": uniforms},
    {"binding": state.binding, "resource": storage},
]
encoder = device.create_command_encoder()
work = encoder.begin_compute_pass()
work.set_pipeline(pipeline)
work.set_bind_group(
    0, device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)
)
work.dispatch_workgroups(len(particles))
work.end()
device.queue.submit([encoder.finish()])
for particle in state.unpack(device.queue.read_buffer(storage))["particles"]:
    print(particle["mass"], particle["position"].tolist())

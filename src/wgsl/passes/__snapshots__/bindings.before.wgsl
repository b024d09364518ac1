// A buffer with no binding gets a free one.
@group(0) @binding(0) var<storage, read> x: array<f32>;
var<storage, read_write> out: array<f32>;
var<uniform> gain: f32;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  out[i] = gain * x[i];
}

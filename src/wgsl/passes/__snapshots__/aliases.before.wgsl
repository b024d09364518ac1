// Two variables that take one written buffer become one.
var<storage, read> src: array<f32>;
var<storage, read_write> dst: array<f32>;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  dst[i] = 2 * src[i];
}

var<storage, read_write> dst_src: array<f32>;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  dst_src[i] = 2 * dst_src[i];
}

fn at_run_time_u32(value: u32) -> u32 {
  return value;
}

const cols = 8;

var<storage, read_write> out: array<f32>;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  if (cols > 8) {
    out[i] = f32(i / at_run_time_u32((cols - 8)));
  }
}

const cols = 8;
const gain: f32 = 0.5;

alias T = f32;

var<storage, read> x: array<f32>;
var<storage, read_write> out: array<f32>;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  if (i < cols) {
    out[i] = T(gain) * x[i];
  }
}

override COLS: u32 = 8;
override gain: f32 = 0.5;
override own = 3;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  let scaled = f32(COLS + own) * gain;
}

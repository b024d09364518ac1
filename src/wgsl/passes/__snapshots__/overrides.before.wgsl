// An override takes the contract's value of its name, in any letter case.
override COLS: u32;
override gain: f32 = 1.0;
override own = 3;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  let scaled = f32(COLS + own) * gain;
}

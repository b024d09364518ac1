// A part that is known only at run time is carried in a struct.
@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  let window = create_layout(shape(i + 1), offset(2), clamp_repeat);
  out[i] = layout_load(x, window, -1);
}

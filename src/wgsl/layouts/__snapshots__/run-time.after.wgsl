@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  let window = LayoutPart(i32(i + 1));
  out[i] = load_x(window, -1);
}

struct LayoutPart {
  dim0: i32,
}

fn load_x(view: LayoutPart, i0: i32) -> f32 {
  let rest0 = i0 % view.dim0;
  return x[select(rest0, rest0 + view.dim0, rest0 < 0) + 2];
}

// A layout with constant parts folds into the index.
@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  let grid = create_layout(shape(rows, cols), clamp_to_edge);
  let turned = layout_permute(grid, 1, 0);
  out[i] = layout_load(x, layout_slice(turned, 2, 0), i, 1);
}

// The same blur, with layouts made in the kernel. A layout is a value
// apart from any buffer: a shape, strides and a clamp mode.

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let zero = create_layout(shape(h, w, 3), clamp_constant(0.0));
  let edge = create_layout(shape(h, w, 3), clamp_to_edge);
  let tile = create_layout(shape(h, w, 3), clamp_repeat);
  let fold = create_layout(shape(h, w, 3), clamp_mirror);

  // A slice moves the origin to the corner of this thread's window.
  // Clamping still sees the whole image.
  let top = i32(id.y) - radius;
  let left = i32(id.x) - radius;
  let zero_window = layout_slice(zero, top, left, id.z);
  let edge_window = layout_slice(edge, top, left, id.z);
  let tile_window = layout_slice(tile, top, left, id.z);
  let fold_window = layout_slice(fold, top, left, id.z);

  let side = 2 * radius + 1;
  var sum = vec4f();
  for (var i = 0; i < side; i++) {
    for (var j = 0; j < side; j++) {
      sum[0] += layout_load(zeroed, zero_window, i, j, 0);
      sum[1] += layout_load(edged, edge_window, i, j, 0);
      sum[2] += layout_load(tiled, tile_window, i, j, 0);
      sum[3] += layout_load(mirrored, fold_window, i, j, 0);
    }
  }

  let mean = sum / f32(side * side);
  for (var k = 0; k < 4; k++) {
    layout_store(out, out_layout, k, id.y, id.x, id.z, mean[k]);
  }
}

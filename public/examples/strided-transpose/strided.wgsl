// x_layout is how x lies in this case. It is known at lowering, so
// only its arithmetic is left: see the Compiler tab.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let turned = layout_permute(x_layout, 1, 0);
  // A store outside the shape is dropped, so no thread needs a guard.
  out_store(id.y, id.x, layout_load(x, turned, id.y, id.x));
}

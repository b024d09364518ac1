// One image, blurred four ways. Each input's `clamp` in the
// contract says what a read outside the image gives:
//
//   out[0]  zeroed    constant(0)  black
//   out[1]  edged     to_edge      the nearest pixel
//   out[2]  tiled     repeat       the far side
//   out[3]  mirrored  mirror       the reflection

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let y = i32(id.y);
  let x = i32(id.x);
  let c = i32(id.z);

  var sum = vec4f();
  for (var i = y - radius; i <= y + radius; i++) {
    for (var j = x - radius; j <= x + radius; j++) {
      sum[0] += zeroed_load(i, j, c);
      sum[1] += edged_load(i, j, c);
      sum[2] += tiled_load(i, j, c);
      sum[3] += mirrored_load(i, j, c);
    }
  }

  // A store outside the shape is dropped, so spare threads do no harm.
  let side = f32(2 * radius + 1);
  for (var k = 0; k < 4; k++) {
    out_store(k, y, x, c, sum[k] / (side * side));
  }
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  // In odd rounds the blocks start one key earlier. One that hangs over the edge holds some keys twice.
  let corner = 2 * vec2i(id.xy) - i32(tick % 2);
  if (corner.x >= w || corner.y >= h) {
    return;
  }
  let low = max(corner, vec2i(0));
  let high = min(corner + 1, vec2i(w - 1, h - 1));
  let top = in_order(vec2u(keys[low.y * w + low.x], keys[low.y * w + high.x]), ROWS);
  let bottom = in_order(vec2u(keys[high.y * w + low.x], keys[high.y * w + high.x]), ROWS);
  let left = in_order(vec2u(top.x, bottom.x), COLUMNS);
  let right = in_order(vec2u(top.y, bottom.y), COLUMNS);
  put(low, left.x);
  put(vec2i(high.x, low.y), right.x);
  put(vec2i(low.x, high.y), left.y);
  put(high, right.y);
}

// Even rounds pair 0 with 1, and odd rounds pair 1 with 2. A key with no partner is paired with itself.
fn partner(at: u32, count: u32) -> u32 {
  return select(max(at, 1) - 1, min(at + 1, count - 1), (at + tick) % 2 == 0);
}

@compute @workgroup_size(8, 8)
fn rows(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= w || id.y >= h) {
    return;
  }
  let other = partner(id.x, w);
  let pair = in_order(vec2u(keys[id.y * w + min(id.x, other)], keys[id.y * w + max(id.x, other)]), ROWS);
  halfway[id.y * w + id.x] = select(pair.x, pair.y, id.x > other);
}

@compute @workgroup_size(8, 8)
fn columns(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= w || id.y >= h) {
    return;
  }
  let other = partner(id.y, h);
  let pair = in_order(vec2u(halfway[min(id.y, other) * w + id.x], halfway[max(id.y, other) * w + id.x]), COLUMNS);
  put(vec2i(id.xy), select(pair.x, pair.y, id.y > other));
}

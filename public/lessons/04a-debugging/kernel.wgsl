@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let week = id.x;
  if (week >= weeks) { return; }

  var highest = 0.0;
  for (var day = 0u; day < 6; day++) {
    let value = x[week * 7 + day];
    highest = max(highest, value);
  }
  out[week] = highest;
}

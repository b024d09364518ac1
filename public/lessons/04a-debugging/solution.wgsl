@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let week = id.x;
  if (week >= weeks) { return; }

  var highest = x[week * 7];
  for (var day = 0u; day < 7; day++) {
    let value = x[week * 7 + day];
    highest = max(highest, value);
  }
  out[week] = highest;
}

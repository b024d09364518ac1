@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = i32(id.x);
  if (i >= len) { return; }

  var sum = 0.0;
  for (var t = 0; t < taps; t++) { sum += w[t] * x_load(i + t); }
  out[i] = sum;
}

@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let row = id.x;
  if (row >= rows) { return; }

  var mean = 0.0;
  for (var i = 0; i < 8; i++) { mean += x_load(row, i) / 8; }

  var squares = 0.0;
  for (var i = 0; i < 8; i++) {
    let value = x_load(row, i);
    squares += value * value;
  }
  out[row] = squares / 8 - mean * mean;
}

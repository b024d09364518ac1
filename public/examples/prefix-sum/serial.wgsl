@compute @workgroup_size(1)
fn main() {
  var sum = 0u;
  for (var i = 0u; i < len; i++) {
    sum += x[i];
    out[i] = sum;
  }
}

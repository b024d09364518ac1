var<workgroup> tops: array<f32, LANES>;
var<workgroup> sums: array<f32, LANES>;

@compute @workgroup_size(LANES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let row = group.x * cols;

  // Each thread takes every LANES-th element, and a tree joins them.
  var top = x[row];
  for (var i = lane; i < cols; i += LANES) {
    top = max(top, x[row + i]);
  }
  tops[lane] = top;
  for (var reach = u32(LANES / 2); reach > 0; reach /= 2) {
    workgroupBarrier();
    if (lane < reach) {
      tops[lane] = max(tops[lane], tops[lane + reach]);
    }
  }
  top = workgroupUniformLoad(&tops[0]);

  var sum = 0.0;
  for (var i = lane; i < cols; i += LANES) {
    sum += exp(x[row + i] - top);
  }
  sums[lane] = sum;
  for (var reach = u32(LANES / 2); reach > 0; reach /= 2) {
    workgroupBarrier();
    if (lane < reach) { sums[lane] += sums[lane + reach]; }
  }
  sum = workgroupUniformLoad(&sums[0]);

  for (var i = lane; i < cols; i += LANES) {
    y[row + i] = exp(x[row + i] - top) / sum;
  }
}

var<storage, read> x: array<vec4f>;

@compute @workgroup_size(LANES)
fn stretch(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let first = group.x * LANES * EACH;
  let end = min(first + LANES * EACH, len / 4);
  var sum = vec4f();
  for (var i = first + lane; i < end; i += LANES) { sum += x[i]; }
  let all = workgroup_sum(dot(sum, vec4f(1)), lane);
  if (lane == 0) { sums[group.x] = all; }
}

@compute @workgroup_size(LANES)
fn finish(@builtin(local_invocation_index) lane: u32) {
  var sum = 0.0;
  for (var i = lane; i < arrayLength(&sums); i += LANES) {
    sum += sums[i];
  }
  let all = workgroup_sum(sum, lane);
  if (lane == 0) { total[0] = all; }
}

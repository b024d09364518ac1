var<storage, read> x: array<vec4f>;

// A workgroup's few threads take turns along their strips, so that
// together they read in order.
@compute @workgroup_size(GROUP)
fn strip(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let first = group.x * GROUP * STRIP;
  let end = min(first + GROUP * STRIP, len / 4);
  var sum = vec4f();
  var i = first + lane;
  // Eight loads in each iteration, since on a CPU the iteration itself has a cost.
  for (; i + 7 * GROUP < end; i += 8 * GROUP) {
    @unroll for (var j = 0; j < 8; j++) { sum += x[i + j * GROUP]; }
  }
  for (; i < end; i += GROUP) { sum += x[i]; }
  sums[group.x * GROUP + lane] = dot(sum, vec4f(1));
}

@compute @workgroup_size(1)
fn finish() {
  var sum = 0.0;
  for (var i = 0u; i < arrayLength(&sums); i++) { sum += sums[i]; }
  total[0] = sum;
}

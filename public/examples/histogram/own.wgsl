var<storage, read> x: array<vec4u>;
var<storage, read_write> counts: array<atomic<u32>>;

@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var mine: array<u32, bins>;
  let end = min((id.x + 1) * STRIP, len / 4);
  for (var i = id.x * STRIP; i < end; i++) {
    let four = x[i];
    @unroll for (var j = 0; j < 4; j++) { mine[four[j]]++; }
  }
  for (var bin = 0u; bin < bins; bin++) {
    atomicAdd(&counts[bin], mine[bin]);
  }
}

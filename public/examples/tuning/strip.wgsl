// OUTS and STEP come from the contract's `tune`.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = i32(id.x) * OUTS;
  if (first >= len) { return; }

  var sums: array<f32, OUTS>;
  for (var t = 0; t + STEP <= taps; t += STEP) {
    // All that this iteration's outputs need of x, loaded once.
    var near: array<f32, OUTS + STEP - 1>;
    @unroll for (var i = 0; i < OUTS + STEP - 1; i++) {
      near[i] = x_load(first + t + i);
    }
    @unroll for (var s = 0; s < STEP; s++) {
      let weight = w[t + s];
      @unroll for (var i = 0; i < OUTS; i++) {
        sums[i] += weight * near[i + s];
      }
    }
  }
  @unroll for (var i = 0; i < OUTS; i++) { out_store(first + i, sums[i]); }
}

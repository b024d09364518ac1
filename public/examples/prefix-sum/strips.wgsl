var<storage, read> x: array<vec4u>;
var<storage, read_write> out: array<vec4u>;

@compute @workgroup_size(4)
fn add_strips(@builtin(global_invocation_id) id: vec3u) {
  let end = min((id.x + 1) * STRIP, len / 4);
  var sum = vec4u();
  for (var i = id.x * STRIP; i < end; i++) { sum += x[i]; }
  totals_store(id.x, sum.x + sum.y + sum.z + sum.w);
}

@compute @workgroup_size(4)
fn scan_strips(@builtin(global_invocation_id) id: vec3u) {
  let end = min((id.x + 1) * STRIP, len / 4);
  var sum = totals_load(id.x);
  for (var i = id.x * STRIP; i < end; i++) {
    var four = x[i];
    four.x += sum;
    four.y += four.x;
    four.z += four.y;
    four.w += four.z;
    out[i] = four;
    sum = four.w;
  }
}

// Each total becomes the sum of the strips before it.
@compute @workgroup_size(1)
fn scan_totals() {
  var sum = 0u;
  for (var i = 0u; i < arrayLength(&totals); i++) {
    let total = totals[i];
    totals[i] = sum;
    sum += total;
  }
}

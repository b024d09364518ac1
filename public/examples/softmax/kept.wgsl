var<storage, read> x: array<vec4<T>>;
var<storage, read_write> y: array<vec4<T>>;

const COLS = cols / 4;
const EACH = (COLS + LANES - 1) / LANES;

// A maximum, and the sum of exp(x - that maximum).
var<workgroup> parts: array<vec2f, LANES>;

fn joined(a: vec2f, b: vec2f) -> vec2f {
  let top = max(a.x, b.x);
  return vec2f(top, a.y * exp(a.x - top) + b.y * exp(b.x - top));
}

@compute @workgroup_size(LANES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let row = group.x * COLS;

  // Past the edge the last four are read again, and never counted.
  var kept: array<vec4f, EACH>;
  var tops = vec4f(-0x1p126);
  @unroll for (var j = 0; j < EACH; j++) {
    kept[j] = vec4f(x[row + min(lane + j * LANES, COLS - 1)]);
    tops = max(tops, kept[j]);
  }
  let top = max(max(tops.x, tops.y), max(tops.z, tops.w));
  var sum = 0.0;
  @unroll for (var j = 0; j < EACH; j++) {
    kept[j] = exp(kept[j] - top);
    sum += select(0, dot(kept[j], vec4f(1)), lane + j * LANES < COLS);
  }

  parts[lane] = vec2f(top, sum);
  @unroll for (var reach = LANES / 2; reach > 0; reach /= 2) {
    workgroupBarrier();
    if (lane < reach) {
      parts[lane] = joined(parts[lane], parts[lane + reach]);
    }
  }
  let all = workgroupUniformLoad(&parts[0]);

  let scale = exp(top - all.x) / all.y;
  @unroll for (var j = 0; j < EACH; j++) {
    let i = lane + j * LANES;
    if (i < COLS) { y[row + i] = vec4<T>(kept[j] * scale); }
  }
}

var<storage, read> x: array<vec4<T>>;
var<storage, read> gamma: array<vec4<T>>;
var<storage, read> beta: array<vec4<T>>;
var<storage, read_write> y: array<vec4<T>>;

const COLS = cols / 4;
const EACH = (COLS + LANES - 1) / LANES;

@compute @workgroup_size(LANES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let row = group.x * COLS;
  let origin = f32(x[row].x);

  var kept: array<vec4f, EACH>;
  var sum = vec4f();
  @unroll for (var j = 0; j < EACH; j++) {
    let i = lane + j * LANES;
    if (i < COLS) { kept[j] = vec4f(x[row + i]) - origin; }
    sum += kept[j];
  }
  let mean = workgroup_sum(dot(sum, vec4f(1)), lane) / cols;

  var squares = 0.0;
  @unroll for (var j = 0; j < EACH; j++) {
    kept[j] -= mean;
    squares += select(0, dot(kept[j], kept[j]), lane + j * LANES < COLS);
  }
  let scale = inverseSqrt(workgroup_sum(squares, lane) / cols + eps);

  @unroll for (var j = 0; j < EACH; j++) {
    let i = lane + j * LANES;
    if (i < COLS) {
      let scaled = kept[j] * scale * vec4f(gamma[i]);
      y[row + i] = vec4<T>(scaled + vec4f(beta[i]));
    }
  }
}

var<storage, read> x: array<vec4f>;
var<storage, read_write> y: array<vec4f>;

const COLS = cols / 4;

@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= rows) { return; }
  let row = id.x * COLS;

  // `online`, but rescaling once for each CHUNK vectors.
  var top = x[row].x;
  var sums = vec4f();
  for (var i = row; i < row + COLS; i += CHUNK) {
    var chunk: array<vec4f, CHUNK>;
    var tops = vec4f(top);
    @unroll for (var j = 0; j < CHUNK; j++) {
      chunk[j] = x[i + j];
      tops = max(tops, chunk[j]);
    }
    let higher = max(max(tops.x, tops.y), max(tops.z, tops.w));
    sums *= exp(top - higher);
    top = higher;
    @unroll for (var j = 0; j < CHUNK; j++) {
      sums += exp(chunk[j] - top);
    }
  }

  let scale = 1 / dot(sums, vec4f(1));
  for (var i = row; i < row + COLS; i++) {
    y[i] = exp(x[i] - top) * scale;
  }
}

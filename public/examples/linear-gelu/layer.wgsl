// The layer as a product, for `blocked` and `register`.
var<storage, read> x: array<vec4<T>>;
var<storage, read> w: array<vec4<T>>;
var<storage, read> bias: array<vec4<T>>;
var<storage, read_write> y: array<vec4<T>>;

const K = k / 4;
const N = n / 4;

fn left(row: u32, i: u32) -> vec4<T> { return x[row * K + i]; }
fn right(i: u32, col: u32) -> vec4<T> { return w[i * N + col]; }

fn finish(row: u32, col: u32, sum: vec4f) {
  y[row * N + col] = vec4<T>(gelu<vec4f>(sum + vec4f(bias[col])));
}

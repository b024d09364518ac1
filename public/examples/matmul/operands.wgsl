// The operands, four numbers at a time, for `blocked`.
var<storage, read> a: array<vec4<T>>;
var<storage, read> b: array<vec4<T>>;
var<storage, read_write> c: array<vec4<T>>;

const K = k / 4;
const N = n / 4;

fn left(row: u32, i: u32) -> vec4<T> { return a[row * K + i]; }
fn right(i: u32, col: u32) -> vec4<T> { return b[i * N + col]; }

fn finish(row: u32, col: u32, sum: vec4f) {
  c[row * N + col] = vec4<T>(sum);
}

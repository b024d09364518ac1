// The convolution as a product. A row of the left matrix is all that
// one pixel sees. That matrix is never stored.
var<storage, read> x: array<vec4<T>>;
var<storage, read> w: array<vec4<T>>;
var<storage, read_write> y: array<vec4<T>>;

const C = cin / 4;
const K = size * size * C;
const N = cout / 4;

fn left(pixel: u32, i: u32) -> vec4<T> {
  let tap = i / C;
  // Above or left of the image, these wrap around to huge numbers.
  let row = pixel / width + tap / size - size / 2;
  let col = pixel % width + tap % size - size / 2;
  if (row >= height || col >= width) { return vec4<T>(); }
  return x[(row * width + col) * C + i % C];
}

fn right(i: u32, col: u32) -> vec4<T> { return w[i * N + col]; }

fn finish(pixel: u32, col: u32, sum: vec4f) {
  y[pixel * N + col] = vec4<T>(sum);
}

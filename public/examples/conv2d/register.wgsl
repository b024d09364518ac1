var<storage, read> x: array<vec4f>;
var<storage, read> w: array<vec4f>;
var<storage, read_write> y: array<vec4f>;

const C = cin / 4;
const N = cout / 4;

// Where a tap of a pixel lies in x, and whether it is in the image.
struct Source { start: u32, inside: bool }

fn source(pixel: u32, tap: u32) -> Source {
  // Above or left of the image, these wrap around to huge numbers.
  let row = pixel / width + tap / size - size / 2;
  let col = pixel % width + tap % size - size / 2;
  let inside = row < height && col < width;
  return Source(select(0, (row * width + col) * C, inside), inside);
}

// Each thread keeps BM × BN blocks, of 4 pixels by 4 channels.
@compute @workgroup_size(1, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = id.y * 4 * BM;
  let col = id.x * BN;
  if (first >= M) { return; }

  var sums: array<array<mat4x4f, BN>, BM>;
  for (var tap = 0u; tap < size * size; tap++) {
    var sources: array<Source, 4 * BM>;
    @unroll for (var p = 0; p < 4 * BM; p++) {
      sources[p] = source(first + p, tap);
    }
    for (var c = 0u; c < C; c++) {
      var weights: array<mat4x4f, BN>;
      @unroll for (var j = 0; j < BN; j++) {
        let at = 4 * (tap * C + c) * N + min(col + j, N - 1);
        weights[j] =
          mat4x4f(w[at], w[at + N], w[at + 2 * N], w[at + 3 * N]);
      }
      @unroll for (var r = 0; r < BM; r++) {
        var pixels: mat4x4f;
        @unroll for (var p = 0; p < 4; p++) {
          let one = sources[4 * r + p];
          pixels[p] = select(vec4f(), x[one.start + c], one.inside);
        }
        @unroll for (var j = 0; j < BN; j++) {
          sums[r][j] += weights[j] * pixels;
        }
      }
    }
  }

  // Only a copy is indexed at run time, so `sums` stays in registers.
  var done = sums;
  for (var p = 0u; p < 4 * BM && first + p < M; p++) {
    for (var j = 0u; j < BN && col + j < N; j++) {
      y[(first + p) * N + col + j] = done[p / 4][j][p % 4];
    }
  }
}

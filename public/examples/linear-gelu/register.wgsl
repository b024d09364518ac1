// Each thread keeps BM × BN blocks of 4×4. A block's columns hold its
// rows, so left × right is written the other way round.
@compute @workgroup_size(1, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let row = id.y * 4 * BM;
  let col = id.x * BN;
  if (row >= M) { return; }

  // Past the edge, the last row or column is read again.
  var sums: array<array<mat4x4f, BN>, BM>;
  for (var i = 0u; i < K; i++) {
    var rights: array<mat4x4f, BN>;
    @unroll for (var j = 0; j < BN; j++) {
      @unroll for (var p = 0; p < 4; p++) {
        rights[j][p] = right(4 * i + p, min(col + j, N - 1));
      }
    }
    @unroll for (var r = 0; r < BM; r++) {
      var lefts: mat4x4f;
      @unroll for (var p = 0; p < 4; p++) {
        lefts[p] = left(min(row + 4 * r + p, M - 1), i);
      }
      @unroll for (var j = 0; j < BN; j++) {
        sums[r][j] += rights[j] * lefts;
      }
    }
  }

  // Only a copy is indexed at run time, so `sums` stays in registers.
  var done = sums;
  for (var r = 0u; r < 4 * BM && row + r < M; r++) {
    for (var j = 0u; j < BN && col + j < N; j++) {
      finish(row + r, col + j, done[r / 4][j][r % 4]);
    }
  }
}

// A head's M × 4K by 4K × 4N product. Each thread keeps BM × BN blocks
// of 4×4. A block's columns hold its rows, so left × right is written
// the other way round. The entry file says what the blocks hold.
fn product<BM, BN>(M: u32, K: u32, N: u32, id: vec3u) {
  let row = id.y * 4 * BM;
  let col = id.x * BN;
  if (row >= M) { return; }

  // Past the edge, the last block is read again.
  var sums: array<array<mat4x4f, BN>, BM>;
  for (var i = 0u; i < K; i++) {
    var rights: array<mat4x4f, BN>;
    @unroll for (var j = 0; j < BN; j++) {
      rights[j] = right(id.z, i, min(col + j, N - 1));
    }
    @unroll for (var r = 0; r < BM; r++) {
      let lefts = left(id.z * M + min(row + 4 * r, M - 4), i);
      @unroll for (var j = 0; j < BN; j++) {
        sums[r][j] += rights[j] * lefts;
      }
    }
  }

  // Only a copy is indexed at run time, so `sums` stays in registers.
  var done = sums;
  for (var r = 0u; r < 4 * BM && row + r < M; r++) {
    for (var j = 0u; j < BN && col + j < N; j++) {
      finish(id.z * M + row + r, col + j, done[r / 4][j][r % 4]);
    }
  }
}

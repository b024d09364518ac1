// Each thread keeps a TM × TN block of c. Unrolling makes every
// index into it a constant, so that it fits in registers.
struct Block<Rows, Cols> { sum: array<array<f32, Cols>, Rows> }

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let row = i32(id.y) * TM;
  let col = i32(id.x) * TN;
  if (row >= i32(m) || col >= n) { return; }

  // Past the edge, loads are clamped and stores are dropped.
  var block: Block<TM, TN>;
  for (var p = 0; p < k; p++) {
    var right: array<f32, TN>;
    @unroll for (var j = 0; j < TN; j++) {
      right[j] = b_load(p, col + j);
    }
    @unroll for (var i = 0; i < TM; i++) {
      let left = a_load(row + i, p);
      @unroll for (var j = 0; j < TN; j++) {
        block.sum[i][j] += left * right[j];
      }
    }
  }
  @unroll for (var i = 0; i < TM; i++) {
    @unroll for (var j = 0; j < TN; j++) {
      c_store(row + i, col + j, block.sum[i][j]);
    }
  }
}

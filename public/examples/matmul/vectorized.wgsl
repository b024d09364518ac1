// Declared here, the operands can be read four numbers at a time.
@group(0) @binding(0) var<storage, read> a: array<vec4f>;
@group(0) @binding(1) var<storage, read> b: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> c: array<vec4f>;

const K = k / 4; // Row lengths, in vec4s.
const N = n / 4;

// A 4×4 block is a mat4x4f whose columns are the block's rows.
// WGSL sees it transposed, so a × b is written b * a.
// Past the edge, the last row or column is read again.
// Those sums are never stored.
fn a_block(row: u32, i: u32) -> mat4x4f {
  let at = min(row + vec4u(0, 1, 2, 3), vec4u(m - 1)) * K + i;
  return mat4x4f(a[at.x], a[at.y], a[at.z], a[at.w]);
}

fn b_block(i: u32, col: u32) -> mat4x4f {
  let at = 4 * i * N + min(col, N - 1);
  return mat4x4f(b[at], b[at + N], b[at + 2 * N], b[at + 3 * N]);
}

fn store(row: u32, col: u32, blocks: array<mat4x4f, 4>) {
  for (var j = 0u; j < 4 && col + j < N; j++) {
    for (var r = 0u; r < 4 && row + r < m; r++) {
      c[(row + r) * N + col + j] = blocks[j][r];
    }
  }
}

@compute @workgroup_size(4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let row = id.y * 16;
  let col = id.x * 4;
  if (row >= m || col >= N) { return; }

  // Four strips of four blocks. Every index is a constant,
  // so they can live in registers.
  var s0: array<mat4x4f, 4>;
  var s1: array<mat4x4f, 4>;
  var s2: array<mat4x4f, 4>;
  var s3: array<mat4x4f, 4>;
  for (var i = 0u; i < K; i++) {
    let b0 = b_block(i, col);
    let b1 = b_block(i, col + 1);
    let b2 = b_block(i, col + 2);
    let b3 = b_block(i, col + 3);
    let a0 = a_block(row, i);
    s0[0] += b0 * a0; s0[1] += b1 * a0;
    s0[2] += b2 * a0; s0[3] += b3 * a0;
    let a1 = a_block(row + 4, i);
    s1[0] += b0 * a1; s1[1] += b1 * a1;
    s1[2] += b2 * a1; s1[3] += b3 * a1;
    let a2 = a_block(row + 8, i);
    s2[0] += b0 * a2; s2[1] += b1 * a2;
    s2[2] += b2 * a2; s2[3] += b3 * a2;
    let a3 = a_block(row + 12, i);
    s3[0] += b0 * a3; s3[1] += b1 * a3;
    s3[2] += b2 * a3; s3[3] += b3 * a3;
  }

  store(row, col, s0);
  store(row + 4, col, s1);
  store(row + 8, col, s2);
  store(row + 12, col, s3);
}

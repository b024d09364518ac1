var<storage, read> q: array<vec4f>;
var<storage, read> k: array<vec4f>;
var<storage, read_write> scores: array<vec4f>;

const K = dim / 4;

fn left(query: u32, i: u32) -> mat4x4f {
  let at = query * K + i;
  return mat4x4f(q[at], q[at + K], q[at + 2 * K], q[at + 3 * K]);
}

fn right(head: u32, i: u32, col: u32) -> mat4x4f {
  let at = (head * seq + 4 * col) * K + i;
  return transpose(
    mat4x4f(k[at], k[at + K], k[at + 2 * K], k[at + 3 * K]),
  );
}

fn finish(query: u32, col: u32, sum: vec4f) {
  scores[query * (seq / 4) + col] = sum * inverseSqrt(f32(dim));
}

@compute @workgroup_size(1, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  product<BM, BN>(seq, K, seq / 4, id);
}

var<storage, read> scores: array<vec4f>;
var<storage, read> v: array<vec4f>;
var<storage, read_write> out: array<vec4f>;

const N = dim / 4;

fn left(query: u32, i: u32) -> mat4x4f {
  let K = u32(seq) / 4;
  let at = query * K + i;
  return mat4x4f(
    scores[at], scores[at + K], scores[at + 2 * K], scores[at + 3 * K],
  );
}

fn right(head: u32, i: u32, col: u32) -> mat4x4f {
  let at = (head * seq + 4 * i) * N + col;
  return mat4x4f(v[at], v[at + N], v[at + 2 * N], v[at + 3 * N]);
}

fn finish(query: u32, col: u32, sum: vec4f) {
  out[query * N + col] = sum * scales[query];
}

@compute @workgroup_size(1, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  product<BM, BN>(seq, seq / 4, N, id);
}

// An M × 4K by 4K × 4N product, as a GPU likes it. A workgroup makes
// ROWS × COLS results, and each of its threads TM × TN of them.
// An included file says what `left` and `right` hold, and how to
// `finish` a result. Each takes a row, and a column counted in vec4s.
const STEP = DEPTH / 4; // The tiles' widths, in vec4s.
const WIDTH = COLS / 4;
const ACROSS = COLS / TN; // The workgroup, in threads.
const DOWN = ROWS / TM;
const THREADS = ACROSS * DOWN;
const LEFTS = ROWS * STEP / THREADS; // What each thread fetches.
const RIGHTS = DEPTH * WIDTH / THREADS;

var<workgroup> lefts: array<vec4<T>, ROWS * STEP>;
var<workgroup> rights: array<vec4<T>, DEPTH * WIDTH>;
var<storage, read_write> parts: array<vec4f>;

struct Share { l: array<vec4<T>, LEFTS>, r: array<vec4<T>, RIGHTS> }
alias Sums = array<array<vec4f, TN / 4>, TM>;

// Neighbouring threads fetch neighbouring vec4s, and 0 past the edge.
fn fetch(corner: vec2u, start: u32, lane: u32) -> Share {
  var share: Share;
  @unroll for (var j = 0; j < LEFTS; j++) {
    let i = lane + j * THREADS;
    let at = vec2u(start + i % STEP, corner.y + i / STEP);
    if (at.x < K && at.y < M) { share.l[j] = left(at.y, at.x); }
  }
  @unroll for (var j = 0; j < RIGHTS; j++) {
    let i = lane + j * THREADS;
    let at = vec2u(corner.x + i % WIDTH, 4 * start + i / WIDTH);
    if (at.x < N && at.y < 4 * K) { share.r[j] = right(at.y, at.x); }
  }
  return share;
}

// A thread's rows lie DOWN apart, and its columns ACROSS. So its
// neighbours read the same vec4 or the next, and never share a bank.
fn multiply(sums: ptr<function, Sums>, local: vec2u) {
  for (var i = 0u; i < STEP; i++) {
    var r: array<mat4x4f, TN / 4>;
    @unroll for (var j = 0; j < TN / 4; j++) {
      @unroll for (var p = 0; p < 4; p++) {
        let at = (4 * i + p) * WIDTH + local.x + j * ACROSS;
        r[j][p] = vec4f(rights[at]);
      }
    }
    @unroll for (var row = 0; row < TM; row++) {
      let l = vec4f(lefts[(local.y + row * DOWN) * STEP + i]);
      @unroll for (var j = 0; j < TN / 4; j++) {
        // Written out, this is four fused multiply-adds.
        (*sums)[row][j] = (*sums)[row][j] + l.x * r[j][0]
          + l.y * r[j][1] + l.z * r[j][2] + l.w * r[j][3];
      }
    }
  }
}

@compute @workgroup_size(ACROSS, DOWN)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_id) local: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let corner = group.xy * vec2u(WIDTH, ROWS);
  var sums: Sums;

  // Split-K: SPLIT workgroups take turns along the sum, so that a
  // small result still keeps the whole GPU busy.
  var share = fetch(corner, group.z * STEP, lane);
  for (var start = group.z * STEP; start < K; start += SPLIT * STEP) {
    @unroll for (var j = 0; j < LEFTS; j++) {
      lefts[lane + j * THREADS] = share.l[j];
    }
    @unroll for (var j = 0; j < RIGHTS; j++) {
      rights[lane + j * THREADS] = share.r[j];
    }
    workgroupBarrier(); // The tiles are full.

    // The next tiles are on their way while these are multiplied.
    share = fetch(corner, start + SPLIT * STEP, lane);
    if (corner.x + local.x < N) { multiply(&sums, local.xy); }
    workgroupBarrier(); // Nobody still reads them.
  }

  @unroll for (var row = 0; row < TM; row++) {
    @unroll for (var j = 0; j < TN / 4; j++) {
      let at = corner + local.xy + vec2u(j * ACROSS, row * DOWN);
      if (at.x < N && at.y < M) { store(at, group.z, sums[row][j]); }
    }
  }
}

fn store(at: vec2u, part: u32, sum: vec4f) {
  @static if (SPLIT == 1) {
    finish(at.y, at.x, sum);
  } else {
    parts[(part * M + at.y) * N + at.x] = sum;
  }
}

// WGSL has no float atomics, so a second launch adds up the parts.
@compute @workgroup_size(64)
fn join(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= M * N) { return; }
  var sum = vec4f();
  @unroll for (var part = 0; part < SPLIT; part++) {
    sum += parts[part * M * N + id.x];
  }
  finish(id.x / N, id.x % N, sum);
}

// A workgroup takes QUERIES queries through all the keys, KEYS at a
// time. A team of threads shares ROWS of the queries, and each member
// keeps a slice of them and of their sums. So a thread needs few
// registers, and each read of a key or a value serves ROWS queries.
var<storage, read> q: array<vec4<T>>;
var<storage, read> k: array<vec4<T>>;
var<storage, read> v: array<vec4<T>>;
var<storage, read_write> out: array<vec4<T>>;

const D = dim / 4;
const SLICE = (D + TEAM - 1) / TEAM;
const THREADS = QUERIES / ROWS * TEAM;
const TILE = KEYS * D;
const EACH = (TILE + THREADS - 1) / THREADS;
const LOWEST = -0x1p126;

alias Slices = array<array<vec4f, SLICE>, ROWS>;

var<workgroup> keys: array<vec4f, TILE>;
var<workgroup> values: array<vec4f, TILE>;
var<workgroup> parts: array<array<array<f32, THREADS>, ROWS>, KEYS>;

// A query's highest score so far, and its sum of exp(score - top).
struct Running { top: f32, total: f32 }
struct Share { k: array<vec4<T>, EACH>, v: array<vec4<T>, EACH> }

// Neighbouring threads fetch neighbouring vec4s, and 0 past the edge.
fn fetch(head: u32, start: u32, lane: u32) -> Share {
  var share: Share;
  @unroll for (var j = 0; j < EACH; j++) {
    let i = lane + j * THREADS;
    if (i < TILE && start + i / D < seq) {
      share.k[j] = k[(head * seq + start) * D + i];
      share.v[j] = v[(head * seq + start) * D + i];
    }
  }
  return share;
}

// A member's slice is every TEAM-th vec4 of a row. Where the row is
// too short for that, the last vec4 is read again and never counted.
fn column(lane: u32, d: u32) -> u32 {
  return min(lane % TEAM + d * TEAM, D - 1);
}

// `fade` rescales what was summed under the old top.
struct Tile { running: Running, weights: array<f32, KEYS>, fade: f32 }

// Adds up a team's parts of one query's scores, and weighs the keys.
fn weigh(before: Running, r: u32, team: u32, keys_left: u32) -> Tile {
  var scores: array<f32, KEYS>;
  var top = before.top;
  @unroll for (var key = 0; key < KEYS; key++) {
    @unroll for (var member = 0; member < TEAM; member++) {
      scores[key] += parts[key][r][team + member];
    }
    if (key >= keys_left) { scores[key] = LOWEST; }
    top = max(top, scores[key]);
  }
  let fade = exp(before.top - top);
  var total = before.total * fade;
  var weights: array<f32, KEYS>;
  @unroll for (var key = 0; key < KEYS; key++) {
    weights[key] = exp(scores[key] - top);
    total += weights[key];
  }
  return Tile(Running(top, total), weights, fade);
}

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let member = lane % TEAM;
  let first = group.x * QUERIES + lane / TEAM * ROWS;
  let mine = (group.y * seq + first) * D + member;
  var queries: Slices;
  var running: array<Running, ROWS>;
  @unroll for (var r = 0; r < ROWS; r++) {
    running[r].top = LOWEST;
    @unroll for (var d = 0; d < SLICE; d++) {
      if (first + r < seq && member + d * TEAM < D) {
        let four = vec4f(q[mine + r * D + d * TEAM]);
        queries[r][d] = four * inverseSqrt(f32(dim));
      }
    }
  }

  var sums: Slices; // Always weighted by exp(score - top).
  var next = fetch(group.y, 0, lane);
  for (var start = 0u; start < seq; start += KEYS) {
    // The next tiles are on their way while these are used.
    let share = next;
    next = fetch(group.y, start + KEYS, lane);
    @unroll for (var j = 0; j < EACH; j++) {
      let i = lane + j * THREADS;
      if (i < TILE) { keys[i] = vec4f(share.k[j]); }
    }
    workgroupBarrier(); // The keys are there, and the old values done.

    @unroll for (var j = 0; j < EACH; j++) {
      let i = lane + j * THREADS;
      if (i < TILE) { values[i] = vec4f(share.v[j]); }
    }
    // A team past the edge only helps to fetch.
    if (first < seq) {
      for (var key = 0u; key < KEYS; key++) {
        var part: array<f32, ROWS>;
        @unroll for (var d = 0; d < SLICE; d++) {
          let four = keys[key * D + column(lane, d)];
          @unroll for (var r = 0; r < ROWS; r++) {
            part[r] += dot(queries[r][d], four);
          }
        }
        @unroll for (var r = 0; r < ROWS; r++) {
          parts[key][r][lane] = part[r];
        }
      }
    }
    workgroupBarrier(); // The values and the scores' parts are there.

    if (first < seq) {
      var weights: array<array<f32, KEYS>, ROWS>;
      @unroll for (var r = 0; r < ROWS; r++) {
        let tile = weigh(running[r], r, lane - member, seq - start);
        running[r] = tile.running;
        weights[r] = tile.weights;
        @unroll for (var d = 0; d < SLICE; d++) {
          sums[r][d] *= tile.fade;
        }
      }
      @unroll for (var key = 0; key < KEYS; key++) {
        @unroll for (var d = 0; d < SLICE; d++) {
          let four = values[key * D + column(lane, d)];
          @unroll for (var r = 0; r < ROWS; r++) {
            sums[r][d] += weights[r][key] * four;
          }
        }
      }
    }
  }

  @unroll for (var r = 0; r < ROWS; r++) {
    @unroll for (var d = 0; d < SLICE; d++) {
      if (first + r < seq && member + d * TEAM < D) {
        let mean = sums[r][d] / running[r].total;
        out[mine + r * D + d * TEAM] = vec4<T>(mean);
      }
    }
  }
}

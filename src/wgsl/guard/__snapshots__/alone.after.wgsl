@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> out: array<f32>;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  {
    var guard_own0 = 0;
    while (out[i] < 1) {
      guard_own0++;
      if guard_round() {
        break;
      }
      out[i] += x[i];
    }
    guard_report(0, guard_own0);
  }
}

@group(0) @binding(2) var<storage, read_write> guard_state: array<atomic<i32>>;

fn guard_charge() -> i32 {
  return atomicSub(&guard_state[0], 1);
}

fn guard_drain() {
  atomicStore(&guard_state[0], 0);
}

fn guard_raise(word: i32, to: i32) {
  atomicMax(&guard_state[word], to);
}

var<private> guard_rounds: u32;
var<private> guard_stopped: bool;

fn guard_round() -> bool {
  if guard_rounds % 64u == 0u && guard_charge() <= 0 {
    guard_stopped = true;
  }
  guard_rounds++;
  if guard_rounds > 100u {
    guard_stopped = true;
  }
  return guard_stopped;
}

fn guard_report(site: i32, rounds: i32) {
  if guard_stopped {
    guard_drain();
    guard_raise(1, i32(guard_rounds > 100u));
    guard_raise(2 + site, rounds + 1);
  }
}

@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> out: array<f32>;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  out[i] = inexact_exp_f32_1(x[i]);
}

var<private> inexact_calls: u32; fn inexact_noise(x: f32) -> f32 { return 1; }
fn inexact_exp_f32_1(a: f32) -> f32 {
    const ulp = 1.1920928955078125e-7; const atanUlps = 4.096e+3; const expUlps = 3e+0; const sinError = 4.8828125e-4; const asinError = 6.81e-5; const logError = 4.76837158203125e-7;
    let x = f32(a);
    let z = f32(a);
    let y = f32(exp(a));
    let moved = y + 1e+0 * inexact_noise(x + 101 * y) * ((expUlps + 2 * abs(x)) * ulp * y);
    return f32(select(y, moved, abs(moved) < 1e38));
  }
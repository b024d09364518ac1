const LOWEST = -3.4028234663852886e+38f;
const LEAST = i32(-2147483648);
const TINY = vec2(1.401298464324817e-45f, -1.401298464324817e-45f);
const TURNED = mat2x2(vec2(1.0, 3.0), vec2(2.0, 4.0));
const WHOLE = 2.0;

var<private> bits = 188u + 255u;

fn f(x: f32, i: u32) -> f32 {
  const half = 0.5f;
  switch i {
    case 1u: {
      return 2 - 0.5;
    }
    default: {
      return mix(x, half, bitcast<f32>(0x3f000000u));
    }
  }
}

const LOWEST = bitcast<f32>(0xff7fffffu);
const LEAST = bitcast<i32>(0x80000000u);
const TINY = bitcast<vec2f>(vec2(1u, 0x80000001u));
const TURNED = transpose(mat2x2(1, 2, 3, 4));
const WHOLE = modf(2.5).whole;
var<private> bits = extractBits(0xabcdu, 4, 8) + pack4x8unorm(vec4f(1, 0, 0, 0));

fn f(x: f32, i: u32) -> f32 {
  const half = mix(0f, 1f, 0.5);
  switch i {
    case bitcast<u32>(1i): { return 2 - smoothstep(0, 1, 0.5); }
    default: { return mix(x, half, bitcast<f32>(0x3f000000u)); }
  }
}

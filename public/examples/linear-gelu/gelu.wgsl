// (1 + tanh(u)) / 2 is 1 / (1 + exp(-2u)). V is f32 or a vector.
fn gelu<V>(v: V) -> V {
  let twice = 1.5957691 * (v + 0.044715 * v * v * v);
  return v / (1 + exp(min(-twice, V(80))));
}

const DIGITS = 16u;
const BLOCK = 64u;

fn digit_of(key: u32) -> u32 {
  return (key >> (4u * iteration)) % DIGITS;
}

fn block_count() -> u32 {
  return (len + BLOCK - 1u) / BLOCK;
}

// All blocks' counts of digit 0 come first, so that one prefix sum orders the keys by digit, and then by block.
fn slot(digit: u32, block: u32) -> u32 {
  return digit * block_count() + block;
}

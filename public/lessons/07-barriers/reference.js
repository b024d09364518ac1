export default function ({ x, out, rows }) {
  for (let r = 0; r < rows; r++) {
    let ring = x.subarray(r * 8, r * 8 + 8);
    for (let step = 0; step < 3; step++) {
      const at = (i) => ring[(i + 8) % 8];
      ring = ring.map((_, i) => (at(i - 1) + at(i + 1)) / 2);
    }
    out.set(ring, r * 8);
  }
}

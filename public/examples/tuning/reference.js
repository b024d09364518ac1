export default function ({ x, w, out, len, taps }) {
  for (let i = 0; i < len; i++) {
    for (let t = 0; t < taps; t++) {
      out[i] += w[t] * x[Math.min(i + t, len - 1)];
    }
  }
}

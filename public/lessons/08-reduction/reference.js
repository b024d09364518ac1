export default function ({ x, out }) {
  x.forEach((value, i) => (out[Math.floor(i / 32)] += value));
}

export default function ({ x, out }) {
  x.forEach((value, i) => (out[i] = value ** 3));
}

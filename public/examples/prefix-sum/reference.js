export default function ({ x, out }) {
  let sum = 0;
  x.forEach((value, i) => (out[i] = sum += value));
}

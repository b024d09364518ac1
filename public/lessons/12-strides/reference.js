// A reference gets every input dense, however the case lays it out.
export default function ({ x, out }) {
  x.forEach((value, i) => (out[i] = 2 * value));
}

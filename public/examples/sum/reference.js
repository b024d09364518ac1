export default function ({ x, total }) {
  for (const value of x) total[0] += value;
}

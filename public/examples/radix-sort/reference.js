export default function ({ keys, sorted, origin }) {
  // JavaScript's sort is stable.
  origin.set([...keys.keys()].sort((a, b) => keys[a] - keys[b]));
  sorted.set(origin.map((i) => keys[i]));
}

export default function ({ votes, tally }) {
  for (const choice of votes) tally[choice] += 1;
}

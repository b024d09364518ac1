import { formatNumber } from '../base/count.ts';

/** Lengths past which a link is cut, and by what. The longest comes first. */
const CUTS: [characters: number, by: string][] = [
  [1_048_576, 'Firefox cannot open a link'],
  [8000, 'Chat apps and many mail programs cut a link'],
  [4096, 'Most chat apps cut a message'],
  [2000, 'Some chat apps cut a message'],
];

export function cutWarning(link: string): string | undefined {
  const [most, by] = CUTS.find(([characters]) => link.length > characters) ?? [];
  return most === undefined ? undefined : `${by} of over ${formatNumber(most)} characters.`;
}

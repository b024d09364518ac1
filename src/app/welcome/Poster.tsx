import type { JSX } from 'react';
import { pictureOf } from '../gallery/pictures.ts';
import { useSession } from '../session/store.ts';
import { useWelcome } from '../workspace/open.ts';
import { FIRST_EXAMPLE } from '../workspace/sources.ts';

/** The first example's first frame as a file, for the moments that the engine takes to load and draw it. */
export function Poster({ plays }: { plays: boolean }): JSX.Element | null {
  const welcome = useWelcome();
  const early = useSession(({ rows, phase, savedAs }) => {
    const starting = rows.length === 0 && (phase === 'waiting' || phase === 'running');
    return savedAs === null && (plays || starting);
  });
  return welcome && early ? <img className="poster" src={pictureOf(FIRST_EXAMPLE.id)} alt="" /> : null;
}

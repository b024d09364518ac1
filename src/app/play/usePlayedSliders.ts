// A slider's value goes to the player at once, and into the contract when the slider has come to rest.
import { useCallback, useEffect, useRef, useState } from 'react';
import type { Turning } from '../../inputs/sliders.ts';
import { requestSliderMove } from '../inputs/live.ts';
import { useSession } from '../session/store.ts';
import { sendCommand } from './control.ts';

const REST_MS = 500;

interface PlayedSliders {
  /** The values that the player has in place of the case's. */
  held: Record<string, number>;
  turn(turning: Turning): void;
  /** To be called once the player has the text as it is now. */
  release(): void;
}

export function usePlayedSliders(): PlayedSliders {
  const [held, setHeld] = useState<Record<string, number>>({});
  const resting = useRef(new Map<string, ReturnType<typeof setTimeout>>());
  useEffect(() => sendCommand({ kind: 'params', params: held }), [held]);

  function turn(turning: Turning): void {
    const { name, value } = turning;
    const { id, choice } = useSession.getState();
    setHeld((before) => ({ ...before, [name]: value }));
    clearTimeout(resting.current.get(name));
    const write = (): void => {
      resting.current.delete(name);
      const now = useSession.getState();
      // Writing another slider chooses the same case anew.
      const isSameCase = now.choice.kernel === choice.kernel && (choice.case ?? now.choice.case) === now.choice.case;
      if (now.id === id && isSameCase) requestSliderMove(turning);
    };
    resting.current.set(name, setTimeout(write, REST_MS));
  }

  const release = useCallback(() => {
    if (resting.current.size > 0 || useSession.getState().sliders.moving) return;
    setHeld((before) => (Object.keys(before).length > 0 ? {} : before));
  }, []);
  return { held, turn, release };
}

import { useCallback, useState, type RefCallback } from 'react';
import type { Room } from './fit.ts';

/** The size in rem of the element that gets the ref, less `padding` on each side. Null until it is known. */
export function useRoom(padding: number): [Room | null, RefCallback<HTMLElement>] {
  const [room, setRoom] = useState<Room | null>(null);
  const ref = useCallback(
    (element: HTMLElement) => {
      const observer = new ResizeObserver(() => {
        const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
        setRoom({ width: element.clientWidth / rem - 2 * padding, height: element.clientHeight / rem - padding });
      });
      observer.observe(element);
      return () => observer.disconnect();
    },
    [padding],
  );
  return [room, ref];
}

import { useEffect, useEffectEvent, useRef, type CSSProperties, type JSX, type MouseEvent } from 'react';
import type { PlayStatus } from '../../index.ts';
import { attachCanvas, sendCommand } from './control.ts';

/** A picture no wider than this shows its pixels as squares. */
const BLOCKY_WIDTH = 128;

interface Props {
  loaded: PlayStatus['loaded'];
  onStatus(status: PlayStatus): void;
  /** Whether any of it can be seen. */
  onSeen(seen: boolean): void;
  /** While it is given, a click picks a pixel. */
  onPick?(x: number, y: number): void;
}

function placeOf({ currentTarget, clientX, clientY }: MouseEvent): { x: number; y: number } {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  const bounded = (share: number): number => Math.min(1, Math.max(0, share));
  return { x: bounded((clientX - left) / width), y: bounded((clientY - top) / height) };
}

function point(event: MouseEvent): void {
  sendCommand({ kind: 'pointer', pointer: { ...placeOf(event), down: (event.buttons & 1) === 1 } });
}

/** The canvas that the worker draws on. */
export function Stage({ loaded, onStatus, onSeen, onPick }: Props): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  const report = useEffectEvent(onStatus);
  const reportSeen = useEffectEvent(onSeen);
  useEffect(() => {
    // A canvas can be given to a worker only once, and React may run this twice.
    const canvas = holder.current!.appendChild(document.createElement('canvas'));
    attachCanvas(canvas, (status) => report(status));
    let inView = true;
    const tell = (): void => reportSeen(inView && !document.hidden);
    const observer = new IntersectionObserver((entries) => {
      inView = entries.at(-1)!.isIntersecting;
      tell();
    });
    observer.observe(canvas);
    document.addEventListener('visibilitychange', tell);
    return () => {
      document.removeEventListener('visibilitychange', tell);
      observer.disconnect();
      canvas.remove();
    };
  }, []);

  const { width = 16, height = 9 } = loaded?.picture ?? {};
  return (
    <div
      ref={holder}
      className="stage"
      role="img"
      aria-label={loaded ? `The frames of ${loaded.variant}` : 'No frame yet'}
      style={{ '--aspect': width / height } as CSSProperties}
      data-blocky={width <= BLOCKY_WIDTH || undefined}
      data-pointer={loaded?.hasPointer || undefined}
      data-picks={onPick && ''}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        point(event);
      }}
      onPointerMove={point}
      onPointerUp={point}
      onPointerCancel={point}
      onClick={(event) => onPick?.(placeOf(event).x, placeOf(event).y)}
    />
  );
}

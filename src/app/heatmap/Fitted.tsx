import { useLayoutEffect, useRef, useState, type CSSProperties, type JSX, type ReactNode } from 'react';

/** In rem, as heatmap.css has them. */
const GAP = 0.6;
const CAPTION = 1.3;

interface Props {
  count: number;
  /** A figure's width over its height. */
  aspect: number;
  captioned: boolean;
  children: ReactNode;
}

/** Lays equal figures out in whichever number of columns makes them largest. */
export function Fitted({ count, aspect, captioned, children }: Props): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = holder.current!;
    const measure = (): void => {
      const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
      setRoom({ width: element.clientWidth / rem, height: element.clientHeight / rem });
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  const widths = Array.from({ length: count }, (_, i) => {
    const columns = i + 1;
    const rows = Math.ceil(count / columns);
    const height = (room.height + GAP) / rows - GAP - (captioned ? CAPTION : 0);
    return Math.min((room.width + GAP) / columns - GAP, height * aspect);
  });
  const width = Math.max(...widths);
  const style = { '--columns': widths.indexOf(width) + 1, '--width': `${Math.max(1, width)}rem`, '--aspect': aspect };
  return (
    <div ref={holder} className="fitted">
      <div style={style as CSSProperties}>{children}</div>
    </div>
  );
}

/** Marks one cell of the figure that it lies in. */
export function Ring({
  row,
  column,
  rows,
  columns,
}: Record<'row' | 'column' | 'rows' | 'columns', number>): JSX.Element {
  const percent = (part: number, whole: number): string => `${(100 * part) / whole}%`;
  const style = {
    left: percent(column + 0.5, columns),
    top: percent(row + 0.5, rows),
    width: percent(1, columns),
    height: percent(1, rows),
  };
  return <span className="ring" style={style} />;
}

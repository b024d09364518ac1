import { useEffect, useMemo, useRef, useState, type DOMAttributes, type JSX } from 'react';
import { MAX_PICTURES, picturesOf, wrongCellsOf, type Pictures, type WrongCells } from '../../tensor/picture.ts';
import type { OutputView } from '../../verify/compare.ts';
import type { Subject } from '../../verify/result.ts';
import { useJob } from '../session/useJob.ts';
import { pointerHandlers } from '../ui/cells.ts';
import { roughly } from './Legend.tsx';
import { nextWrong } from './plane.ts';
import { Readout } from './Readout.tsx';
import { WrongPixels } from './WrongPixels.tsx';

type PictureProps = { label: string; image: Pictures['images'][number] };

export function Pixels({ label, image }: PictureProps): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height, data } = image;
  useEffect(
    () => canvas.current!.getContext('2d')!.putImageData(new ImageData(data, width, height), 0, 0),
    [data, width, height],
  );
  return <canvas ref={canvas} role="img" aria-label={`Picture of ${label}`} width={width} height={height} />;
}

interface RowProps {
  title: string;
  all: { names: string[]; pictures: Pictures }[];
  /** For each picture, its wrong pixels. */
  cells?: WrongCells[];
  handlersFor?: (frame: number) => DOMAttributes<Element>;
}

function Row({ title, all, cells, handlersFor }: RowProps): JSX.Element {
  return (
    <div role="group" aria-label={title}>
      <h3 className="caption">{title}</h3>
      <div className="pictures">
        {all.map(({ names, pictures }) =>
          pictures.images.map((image, frame) => {
            const others = names.length > 1 ? ` and ${names.length - 1} more` : '';
            const label = `${names[0]}${pictures.count === null ? '' : `[${frame}]`}${others}`;
            return (
              <figure key={label} className="picture">
                <figcaption className="mono clipped" title={label}>
                  {label}
                </figcaption>
                <div className="picture-frame" {...handlersFor?.(frame)}>
                  <Pixels label={label} image={image} />
                  {cells && <WrongPixels cells={cells[frame]!} width={pictures.width} height={pictures.height} />}
                </div>
              </figure>
            );
          }),
        )}
      </div>
    </div>
  );
}

interface Props {
  /** Whose inputs to draw too. */
  subject: Subject | null;
  /** Has a picture's shape. */
  view: OutputView;
  /** It declares `range: [0, 1]`. */
  unit: boolean;
  /** The index of the chosen element. */
  cursor: number;
  onMove: (cursor: number) => void;
  onDebug?: (index: number) => void;
}

/** An output, what it should be where it is not that, and the inputs that are pictures too. */
export function PictureView({ subject, view, unit, cursor, onMove, onDebug }: Props): JSX.Element {
  const [hovered, setHovered] = useState<number | null>(null);
  const inputs = useJob(subject && { query: 'inputPictures', args: [subject] }, { about: view }).data ?? [];
  const isWrong = view.worst !== null;
  const { got, expected, cells } = useMemo(() => {
    const { shape, status, texture } = view;
    const range = unit ? ([0, 1] as [number, number]) : undefined;
    const expected = view.want && isWrong ? picturesOf(view.want, shape, range, undefined, texture) : null;
    const got = picturesOf(view.got, shape, expected?.range ?? range, status, texture);
    return { got, expected, cells: isWrong ? got.images.map((_, frame) => wrongCellsOf(status, got, frame)) : [] };
  }, [view, unit, isWrong]);

  /** A mark leads to a wrong element under it. */
  function handlersFor(frame: number): DOMAttributes<Element> {
    const { side, columns, firsts } = cells[frame]!;
    const elementAt = (row: number, column: number): number => {
      const wrong = firsts[Math.floor(row / side) * columns + Math.floor(column / side)]!;
      return wrong >= 0 ? wrong : ((frame * got.height + row) * got.width + column) * got.channels;
    };
    const onClick = (index: number): unknown => view.status[index] === 1 && onDebug?.(index);
    return pointerHandlers({ rows: got.height, columns: got.width }, elementAt, setHovered, onMove, onClick);
  }

  const names = [view.name];
  const marks = isWrong && { cells, handlersFor };
  const notes = [
    got.packed ? 'Each word is drawn as RGBA.' : `Black to white is ${got.range.map(roughly).join(' to ')}.`,
    (got.count ?? 0) > MAX_PICTURES && `These are its first ${MAX_PICTURES} pictures.`,
    got.images[0]!.width < got.width && 'A large picture skips elements.',
    isWrong && 'Wrong pixels are outlined, and a pink check is NaN, infinite or unwritten.',
    onDebug && view.status.includes(1) && 'Click a wrong one to debug it.',
  ];
  return (
    <>
      <div className="picture-rows" data-single={got.images.length === 1 || undefined}>
        <Row title="got" all={[{ names, pictures: got }]} {...marks} />
        {expected && <Row title="expected" all={[{ names, pictures: expected }]} />}
        {inputs.length > 0 && <Row title="input" all={inputs} />}
      </div>
      {isWrong && (
        <Readout view={view} index={Math.min(hovered ?? cursor, view.got.length - 1)} labelled onDebug={onDebug} />
      )}
      <p className="footnote">
        {notes.filter(Boolean).join(' ')}{' '}
        {isWrong && (
          <button className="link" onClick={() => onMove(nextWrong(view, cursor))}>
            Next wrong cell
          </button>
        )}
      </p>
    </>
  );
}

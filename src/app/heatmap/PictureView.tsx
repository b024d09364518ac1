import { useEffect, useMemo, useRef, type DOMAttributes, type JSX, type ReactNode } from 'react';
import { MAX_PICTURES, picturesOf, wrongCellsOf, type Pictures } from '../../tensor/picture.ts';
import type { Subject } from '../../verify/result.ts';
import { useJob } from '../session/useJob.ts';
import { Fitted, Ring } from './Fitted.tsx';
import { roughly } from './Legend.tsx';
import type { LookProps } from './looks.ts';
import { WrongPixels } from './WrongPixels.tsx';

/** A thinner picture is stretched to this, so that it can be seen. */
const MOST_ASPECT = 8;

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

interface GroupProps {
  title: string;
  all: { names: string[]; pictures: Pictures }[];
  /** What lies over a picture, and what the pointer does there. */
  over?: (frame: number) => ReactNode;
  handlersFor?: (frame: number) => DOMAttributes<Element>;
}

function Group({ title, all, over, handlersFor }: GroupProps): JSX.Element {
  return (
    <div role="group" aria-label={title}>
      {all.map(({ names, pictures }) =>
        pictures.images.map((image, frame) => {
          const others = names.length > 1 ? ` and ${names.length - 1} more` : '';
          const label = `${names[0]}${pictures.count === null ? '' : `[${frame}]`}${others}`;
          return (
            <figure key={label} className="picture">
              <figcaption className="caption clipped" title={label}>
                {title} <span className="mono">{label}</span>
              </figcaption>
              <div className="figure-frame" {...handlersFor?.(frame)}>
                <Pixels label={label} image={image} />
                {over?.(frame)}
              </div>
            </figure>
          );
        }),
      )}
    </div>
  );
}

interface Props extends LookProps {
  /** Whose inputs to draw too. */
  subject: Subject;
  /** The output declares `range: [0, 1]`. */
  unit: boolean;
}

/** An output with its wrong pixels marked, what it should be where it is not that, and the inputs that are pictures too. */
export function PictureView({ subject, view, unit, shown, pointAt }: Props): JSX.Element {
  const inputs = useJob({ query: 'inputPictures', args: [subject] }, { about: view }).data ?? [];
  const isWrong = view.worst !== null;
  const { got, expected, cells } = useMemo(() => {
    const { shape, status, texture } = view;
    const range = unit ? ([0, 1] as [number, number]) : undefined;
    const expected = view.want && isWrong ? picturesOf(view.want, shape, range, undefined, texture) : null;
    const got = picturesOf(view.got, shape, expected?.range ?? range, status, texture);
    return { got, expected, cells: isWrong ? got.images.map((_, frame) => wrongCellsOf(status, got, frame)) : [] };
  }, [view, unit, isWrong]);

  const { width, height, channels } = got;

  /** A mark leads to a wrong element under it. */
  function handlersFor(frame: number): DOMAttributes<Element> {
    const marks = cells[frame];
    return pointAt({ rows: height, columns: width }, (row, column) => {
      const wrong = marks?.firsts[Math.floor(row / marks.side) * marks.columns + Math.floor(column / marks.side)] ?? -1;
      return wrong >= 0 ? wrong : ((frame * height + row) * width + column) * channels;
    });
  }

  function over(frame: number): ReactNode {
    const pixel = Math.floor(shown / channels) - frame * height * width;
    return (
      <>
        {cells[frame] && <WrongPixels cells={cells[frame]} width={width} height={height} />}
        {pixel >= 0 && pixel < height * width && (
          <Ring row={Math.floor(pixel / width)} column={pixel % width} rows={height} columns={width} />
        )}
      </>
    );
  }

  const names = [view.name];
  const count = [got, expected, ...inputs.map(({ pictures }) => pictures)].flatMap((one) => one?.images ?? []).length;
  const notes = [
    isWrong && 'Wrong pixels are outlined, and a pink check is NaN, infinite or unwritten.',
    got.packed ? 'Each word is drawn as RGBA.' : `Black to white is ${got.range.map(roughly).join(' to ')}.`,
    (got.count ?? 0) > MAX_PICTURES && `These are its first ${MAX_PICTURES} pictures.`,
    got.images[0]!.width < width && 'A large picture skips elements.',
  ];
  return (
    <>
      <Fitted count={count} aspect={Math.min(MOST_ASPECT, Math.max(1 / MOST_ASPECT, width / height))} captioned>
        <Group title="got" all={[{ names, pictures: got }]} over={over} handlersFor={handlersFor} />
        {expected && <Group title="expected" all={[{ names, pictures: expected }]} />}
        {inputs.length > 0 && <Group title="input" all={inputs} />}
      </Fitted>
      <p className="footnote">{notes.filter(Boolean).join(' ')}</p>
    </>
  );
}

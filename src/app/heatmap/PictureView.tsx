import { useEffect, useMemo, useRef, type JSX } from 'react';
import { MAX_PICTURES, picturesOf, type Pictures } from '../../tensor/picture.ts';
import type { OutputView } from '../../verify/compare.ts';
import type { Subject } from '../../verify/result.ts';
import { useJob } from '../session/useJob.ts';
import { roughly } from './Legend.tsx';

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

function Picture({ label, image }: PictureProps): JSX.Element {
  return (
    <figure className="picture">
      <figcaption className="mono clipped" title={label}>
        {label}
      </figcaption>
      <Pixels label={label} image={image} />
    </figure>
  );
}

function Row({ title, all }: { title: string; all: { names: string[]; pictures: Pictures }[] }): JSX.Element {
  return (
    <div role="group" aria-label={title}>
      <h3 className="caption">{title}</h3>
      <div className="pictures">
        {all.map(({ names, pictures: { images, count } }) =>
          images.map((image, index) => {
            const label = `${names[0]}${count === null ? '' : `[${index}]`}`;
            const others = names.length > 1 ? ` and ${names.length - 1} more` : '';
            return <Picture key={label} label={label + others} image={image} />;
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
}

/** An output, what it should be where it is not that, and the inputs that are pictures too. */
export function PictureView({ subject, view, unit }: Props): JSX.Element {
  const inputs = useJob(subject && { query: 'inputPictures', args: [subject] }, { about: view }).data ?? [];
  const { got, expected } = useMemo(() => {
    const { shape, status } = view;
    const range = unit ? ([0, 1] as [number, number]) : undefined;
    const expected = view.want && view.worst !== null ? picturesOf(view.want, shape, range) : null;
    return { got: picturesOf(view.got, shape, expected?.range ?? range, status), expected };
  }, [view, unit]);
  const names = [view.name];
  const notes = [
    `Black to white is ${got.range.map(roughly).join(' to ')}.`,
    (got.count ?? 0) > MAX_PICTURES && `These are its first ${MAX_PICTURES} pictures.`,
    got.images[0]!.width < got.width && 'A large picture skips elements.',
    expected && 'A pink check is NaN, infinite or unwritten. The heatmaps show each wrong element.',
  ];
  return (
    <>
      <Row title="got" all={[{ names, pictures: got }]} />
      {expected && <Row title="expected" all={[{ names, pictures: expected }]} />}
      {inputs.length > 0 && <Row title="input" all={inputs} />}
      <p className="footnote">{notes.filter(Boolean).join(' ')}</p>
    </>
  );
}

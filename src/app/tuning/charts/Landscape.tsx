import { useMemo, useState, type JSX } from 'react';
import type { ProblemSummary } from '../../../tune/types.ts';
import { Picker } from '../../ui/Picker.tsx';
import { Chart, UNTIMED, type ChartProps } from './Chart.tsx';
import type { Canvas } from './frame.ts';
import { cellsOf, drawHeatmap, type Axis } from './heatmap.ts';

const NEEDS = 'This needs a variant with two `tune` names, as in `tune: { TM: [1, 2, 4], TN: [1, 2, 4] }`.';

interface Picked {
  variant?: string;
  x?: string;
  y?: string;
}

/** What was picked, as far as it is there. Otherwise the fastest variant's first two names. */
function viewOf(
  variants: ProblemSummary['variants'],
  picked: Picked,
  fastest?: string,
): { variant?: ProblemSummary['variants'][number]; x?: Axis; y?: Axis } {
  const find = <T extends { name: string }>(all: T[], wanted?: string): T | undefined =>
    all.find(({ name }) => name === wanted);
  const variant = find(variants, picked.variant) ?? find(variants, fastest) ?? variants[0];
  const axes = variant?.tune ?? [];
  const x = find(axes, picked.x) ?? axes[0];
  const rest = axes.filter((axis) => axis !== x);
  return { variant, x, y: find(rest, picked.y) ?? rest[0] };
}

export function Landscape({ sheet, ranking }: ChartProps): JSX.Element {
  const [picked, setPicked] = useState<Picked>({});
  const variants = useMemo(() => sheet.problem.variants.filter(({ tune }) => tune.length >= 2), [sheet.problem]);
  const { variant, x, y } = useMemo(() => viewOf(variants, picked, ranking[0]?.variant), [variants, picked, ranking]);
  const axes = variant?.tune ?? [];
  const decided = sheet.found !== null;
  const drawing = useMemo(() => {
    if (!variant || !x || !y) return NEEDS;
    const cells = cellsOf(
      ranking.filter((one) => one.variant === variant.name),
      x,
      y,
    );
    return cells.every(({ status }) => status === 'not-tried')
      ? UNTIMED
      : (canvas: Canvas) => drawHeatmap(canvas, cells, x, y, decided);
  }, [ranking, variant, x, y, decided]);
  const others = axes.filter((axis) => axis !== x && axis !== y).map(({ name }) => name);
  const caption =
    `Time of ${variant?.name} over the best${others.length > 0 ? `, at the fastest ${others.join(', ')} that was tried` : ''}. ` +
    'Lighter is faster. An empty cell was not tried, or is ruled out by the variant’s conditions.';
  const names = axes.map(({ name }) => name);
  return (
    <Chart title="Heatmap" sheet={sheet} draw={drawing} caption={caption}>
      {variant && x && y && (
        <>
          {variants.length > 1 && (
            <Picker
              label="Variant"
              options={variants}
              picked={variant}
              text={({ name }) => name}
              onPick={({ name }) => setPicked({ variant: name })}
            />
          )}
          <Picker
            label="Across"
            options={names}
            picked={x.name}
            onPick={(name) => setPicked({ variant: variant.name, x: name, y: name === y.name ? x.name : y.name })}
          />
          <Picker
            label="Up"
            options={names}
            picked={y.name}
            onPick={(name) => setPicked({ variant: variant.name, y: name, x: name === x.name ? y.name : x.name })}
          />
        </>
      )}
    </Chart>
  );
}

import { memo, type JSX } from 'react';
import type { Sheet } from '../sheets.ts';
import { BestSoFar } from './BestSoFar.tsx';
import type { ChartProps } from './Chart.tsx';
import { Landscape } from './Landscape.tsx';
import { Ranking } from './Ranking.tsx';
import { Roofline } from './Roofline.tsx';
import { Sweep } from './Sweep.tsx';

export default memo(function Charts({ all, ...props }: ChartProps & { all: Sheet[] }): JSX.Element {
  return (
    <>
      <BestSoFar {...props} />
      <Ranking {...props} />
      <Landscape {...props} />
      <Sweep sheet={props.sheet} all={all} />
      <Roofline {...props} />
    </>
  );
});

import { Gauge, LayoutGrid } from 'lucide-react';
import { Fragment, type JSX } from 'react';
import { examples } from 'virtual:projects';
import { openBench } from '../bench/open.ts';
import { showDialog } from '../session/page.ts';
import { Menu, MenuHeading, MenuItem, MenuRule } from '../ui/Menu.tsx';
import { openPlace } from '../workspace/open.ts';
import { GROUPS } from './groups.ts';

export function ExamplesMenu(): JSX.Element {
  return (
    <Menu label="Examples">
      <MenuItem onSelect={() => showDialog('gallery')}>
        <LayoutGrid />
        Gallery…
        <small>all {examples.length}</small>
      </MenuItem>
      <MenuItem onSelect={openBench}>
        <Gauge />
        Benchmark this device…
      </MenuItem>
      {GROUPS.filter(({ inMenu }) => inMenu).map(({ heading, ids }) => (
        <Fragment key={heading}>
          <MenuRule />
          <MenuHeading>{heading}</MenuHeading>
          {ids.map((id) => (
            <MenuItem key={id} onSelect={() => openPlace({ kind: 'example', id })}>
              {examples.find((example) => example.id === id)!.title}
            </MenuItem>
          ))}
        </Fragment>
      ))}
    </Menu>
  );
}

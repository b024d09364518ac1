import { Gauge, LayoutGrid } from 'lucide-react';
import type { JSX } from 'react';
import { examples } from 'virtual:projects';
import { openBench } from '../bench/open.ts';
import { showDialog } from '../session/page.ts';
import { Menu, MenuItem, MenuRule } from '../ui/Menu.tsx';
import { openPlace } from '../workspace/open.ts';

export function ExamplesMenu(): JSX.Element {
  return (
    <Menu label="Examples">
      <MenuItem onSelect={() => showDialog('gallery')}>
        <LayoutGrid />
        Gallery…
        <small>{examples.filter(({ inGallery }) => inGallery).length} kernels</small>
      </MenuItem>
      <MenuItem onSelect={openBench}>
        <Gauge />
        Benchmark this device…
      </MenuItem>
      <MenuRule />
      {examples
        .filter(({ inGallery }) => !inGallery)
        .map(({ id, title }) => (
          <MenuItem key={id} onSelect={() => openPlace({ kind: 'example', id })}>
            {title}
          </MenuItem>
        ))}
    </Menu>
  );
}

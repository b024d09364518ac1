import { BookOpen } from 'lucide-react';
import type { JSX } from 'react';
import { examples } from 'virtual:projects';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { open } from '../workspace/open.ts';

export function ExamplesMenu(): JSX.Element {
  return (
    <Menu label="Examples" icon={<BookOpen />}>
      {examples.map(({ id, title }) => (
        <MenuItem key={id} onSelect={() => open({ kind: 'example', id })}>
          {title}
        </MenuItem>
      ))}
    </Menu>
  );
}

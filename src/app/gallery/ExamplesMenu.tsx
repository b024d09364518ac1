import { BookOpen, LayoutGrid } from 'lucide-react';
import { useRef, useState, type JSX } from 'react';
import { examples } from 'virtual:projects';
import { causeOf, notify } from '../notices/store.ts';
import { Menu, MenuItem, MenuRule } from '../ui/Menu.tsx';
import { open } from '../workspace/open.ts';
import type { GalleryDialog } from './GalleryDialog.tsx';

type Loaded = { GalleryDialog: typeof GalleryDialog };

export function ExamplesMenu(): JSX.Element {
  const [loaded, setLoaded] = useState<Loaded | null>(null);
  const holder = useRef<HTMLDivElement>(null);
  const showGallery = (): void => {
    import('./GalleryDialog.tsx').then(setLoaded, (thrown: unknown) =>
      notify({
        topic: 'gallery',
        tone: 'error',
        text: `The gallery did not load (${causeOf(thrown)}). Reload the page.`,
      }),
    );
  };
  return (
    <div ref={holder} style={{ display: 'contents' }}>
      <Menu label="Examples" icon={<BookOpen />}>
        <MenuItem onSelect={showGallery}>
          <LayoutGrid />
          Gallery…
          <small>{examples.filter(({ inGallery }) => inGallery).length} kernels</small>
        </MenuItem>
        <MenuRule />
        {examples
          .filter(({ inGallery }) => !inGallery)
          .map(({ id, title }) => (
            <MenuItem key={id} onSelect={() => open({ kind: 'example', id })}>
              {title}
            </MenuItem>
          ))}
      </Menu>
      {loaded && (
        <loaded.GalleryDialog
          onClose={() => setLoaded(null)}
          restoreFocus={() => holder.current?.querySelector('button')?.focus()}
        />
      )}
    </div>
  );
}

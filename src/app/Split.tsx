import { useSyncExternalStore, type JSX, type ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';

const NARROW = matchMedia('(max-width: 760px)');

function watchWidth(onChange: () => void): () => void {
  NARROW.addEventListener('change', onChange);
  return () => NARROW.removeEventListener('change', onChange);
}

/** The files beside what comes of them, or on a narrow screen above it. */
export function Split({ files, children }: { files: ReactNode; children: ReactNode }): JSX.Element {
  const narrow = useSyncExternalStore(watchWidth, () => NARROW.matches);
  return (
    <Group className="split" orientation={narrow ? 'vertical' : 'horizontal'}>
      <Panel defaultSize={narrow ? '42%' : '50%'} minSize="15%">
        {files}
      </Panel>
      <Separator className="splitter" aria-label="Resize the editor" />
      <Panel minSize="20%">{children}</Panel>
    </Group>
  );
}

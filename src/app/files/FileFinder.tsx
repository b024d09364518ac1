import { ChevronDown } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useState, type JSX } from 'react';
import { showFile } from '../session/files.ts';
import { Form } from '../ui/form.tsx';
import { matcher, SearchBox } from '../ui/search.tsx';

const SHOWN = 200;

/** Reaches the files of a project that has too many for tabs. */
export function FileFinder({ paths }: { paths: string[] }): JSX.Element {
  const [search, setSearch] = useState<string | null>(null);
  const matches = matcher(search ?? '');
  const found = search === null ? [] : paths.filter((path) => matches(path));

  function pick(path: string | undefined): void {
    if (path === undefined) return;
    showFile(path);
    setSearch(null);
  }

  return (
    <Popover.Root open={search !== null} onOpenChange={(open) => setSearch(open ? '' : null)}>
      <Popover.Trigger className="button quiet file-finder">
        {paths.length} files
        <ChevronDown />
      </Popover.Trigger>
      <Popover.Content className="popup sheet" aria-label="All files" align="start" sideOffset={4} collisionPadding={8}>
        <Form onDone={() => pick(found[0])}>
          <SearchBox label="Find a file" value={search ?? ''} onChange={setSearch} />
        </Form>
        <ul className="file-list">
          {found.slice(0, SHOWN).map((path) => (
            <li key={path}>
              <button className="menu-item mono" onClick={() => pick(path)}>
                {path}
              </button>
            </li>
          ))}
          {found.length > SHOWN && <li className="muted">and {found.length - SHOWN} more</li>}
          {found.length === 0 && <li className="muted">Nothing matches.</li>}
        </ul>
      </Popover.Content>
    </Popover.Root>
  );
}

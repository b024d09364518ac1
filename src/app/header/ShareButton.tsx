import { Link } from 'lucide-react';
import { Popover } from 'radix-ui';
import { lazy, useState, type JSX } from 'react';
import { makeLink, type Shared } from '../share/make.ts';
import { Deferred } from '../ui/Deferred.tsx';

const ShareSheet = lazy(() => import('../share/ShareSheet.tsx'));

export function ShareButton(): JSX.Element {
  const [shared, setShared] = useState<Shared | null>(null);

  function remake(timed: boolean): void {
    // The box follows the click at once, and the sheet stays shut if it was shut meanwhile.
    setShared((old) => old && { ...old, timed });
    void makeLink(timed).then((next) => setShared((old) => old && next));
  }

  return (
    <Popover.Root
      open={shared !== null}
      // Not in the sheet: Safari lets only a click itself write to the clipboard.
      onOpenChange={(open) => (open ? void makeLink(false).then(setShared) : setShared(null))}
    >
      <Popover.Trigger className="button" title="Copy a link, an embed or the results">
        <Link />
        Share
      </Popover.Trigger>
      <Popover.Content
        className="popup sheet share-sheet"
        aria-label="Share"
        align="end"
        sideOffset={4}
        collisionPadding={8}
      >
        <Deferred what="the link">{shared && <ShareSheet shared={shared} onTimed={remake} />}</Deferred>
      </Popover.Content>
    </Popover.Root>
  );
}

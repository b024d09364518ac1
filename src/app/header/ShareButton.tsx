import { Link } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useState, type JSX } from 'react';
import { formatNumber } from '../../base/count.ts';
import { encodeLink, linkProblem } from '../../share/link.ts';
import { copy } from '../ui/copy.ts';
import { Message } from '../ui/Message.tsx';
import { useWorkspace } from '../workspace/store.ts';

type Shared = { problem: string } | { link: string; copied: boolean };

async function share(): Promise<Shared> {
  const { project } = useWorkspace.getState();
  const problem = linkProblem(project);
  if (problem) return { problem };
  const link = encodeLink(project, location.href);
  return { link, copied: await copy(link) };
}

export function ShareButton(): JSX.Element {
  const [shared, setShared] = useState<Shared | null>(null);
  return (
    <Popover.Root
      open={shared !== null}
      onOpenChange={(open) => (open ? void share().then(setShared) : setShared(null))}
    >
      <Popover.Trigger className="button">
        <Link />
        <span className="wide-only">Share</span>
      </Popover.Trigger>
      <Popover.Content className="popup sheet" aria-label="Share" align="end" sideOffset={4} collisionPadding={8}>
        {shared && 'problem' in shared && <Message text={shared.problem} />}
        {shared && 'link' in shared && (
          <>
            <h2>{shared.copied ? 'Link copied' : 'The clipboard refused: copy the link from here'}</h2>
            <input className="mono" aria-label="Link" readOnly value={shared.link} onFocus={(e) => e.target.select()} />
            <p className="muted">
              The link itself holds every file as it is now, in {formatNumber(shared.link.length)} characters. Nothing
              was uploaded.
            </p>
          </>
        )}
      </Popover.Content>
    </Popover.Root>
  );
}

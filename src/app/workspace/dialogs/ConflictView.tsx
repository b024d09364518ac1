import { useEffect, type JSX } from 'react';
import { closeDialog, usePage } from '../../session/page.ts';
import { Side } from './Side.tsx';

export function ConflictView(): JSX.Element | null {
  const conflict = usePage(({ disk }) => disk.conflict);
  useEffect(() => {
    if (!conflict) closeDialog();
  }, [conflict]);
  if (!conflict) return null;
  const { path, page, disk, choose } = conflict;
  return (
    <>
      <p>
        Which <code>{path}</code> should stand? The other is kept in History.
      </p>
      <div className="work-sides">
        <Side label="In this page" content={page} other={disk} />
        <Side label="On disk" content={disk} other={page} />
      </div>
      <div className="work-row">
        <button className="button" onClick={() => void choose('page')}>
          Keep this page’s
        </button>
        <button className="button" onClick={() => void choose('disk')}>
          Keep the disk’s
        </button>
        {page !== undefined && disk !== undefined && (
          <button className="button" onClick={() => void choose('both')}>
            Keep both, as two files
          </button>
        )}
      </div>
    </>
  );
}

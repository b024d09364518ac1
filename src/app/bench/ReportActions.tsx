import { Check, Link, Table } from 'lucide-react';
import { useState, type JSX } from 'react';
import { encodeReports, type Reports } from '../../bench/link.ts';
import { reportMarkdown } from '../../bench/markdown.ts';
import { Form } from '../ui/form.tsx';
import { copy } from '../ui/save.ts';
import { compareWith } from './control.ts';

const LOCAL = ['localhost', '127.0.0.1', '[::1]'].includes(location.hostname);

export function CompareField({ alone }: { alone: boolean }): JSX.Element {
  const [link, setLink] = useState('');
  return (
    <Form className="bench-compare" onDone={() => compareWith(link) && setLink('')}>
      <input
        className="field search"
        aria-label="A report’s link"
        placeholder="Paste a report’s link"
        required
        value={link}
        onChange={({ target }) => setLink(target.value)}
      />
      <button className="button">{alone ? 'Open' : 'Compare'}</button>
    </Form>
  );
}

interface Copied {
  what: 'link' | 'Markdown';
  text: string;
  taken: boolean;
  reports: Reports;
}

/** Shows the text where the clipboard refuses it. */
export function CopyButtons({ reports }: { reports: Reports }): JSX.Element {
  const [latest, setLatest] = useState<Copied | null>(null);
  const copied = latest?.reports === reports ? latest : null;
  const link = (): string => encodeReports(reports, location.origin + location.pathname);
  const take = async (what: Copied['what'], text: string): Promise<void> =>
    setLatest({ what, text, reports, taken: await copy(text) });
  const isTaken = (what: Copied['what']): boolean => copied?.what === what && copied.taken;
  const local = LOCAL ? ' Its address is this computer’s, but anyone can paste it into their own Assay.' : '';
  return (
    <>
      <button className="button" onClick={() => void take('link', link())}>
        {isTaken('link') ? <Check /> : <Link />}
        Copy link
      </button>
      <button className="button" onClick={() => void take('Markdown', reportMarkdown(reports, link()))}>
        {isTaken('Markdown') ? <Check /> : <Table />}
        Copy Markdown
      </button>
      <small className="bench-copied" role="status">
        {copied?.taken && `Copied. The link itself holds the report, and nothing was uploaded.${local}`}
        {copied?.taken === false && 'The clipboard refused, so copy it from here.'}
      </small>
      {copied?.taken === false && (
        <textarea
          className="field mono bench-copied"
          aria-label={copied.what}
          readOnly
          rows={3}
          value={copied.text}
          onFocus={({ target }) => target.select()}
        />
      )}
    </>
  );
}

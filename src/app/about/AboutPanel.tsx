import './about.css';
import { useDeferredValue, useMemo, type JSX } from 'react';
import Markdown, { type Components } from 'react-markdown';
import { kindOf } from '../../base/project.ts';
import { pathsOf, useWorkspace } from '../workspace/store.ts';
import { withoutFrontMatter } from '../workspace/title.ts';

const FKC_BLOCK = /^[ \t]*```fkc[ \t]*\r?$[^]*?(^[ \t]*```[ \t]*\r?$|$(?![^]))/gm;

/** Markdown is parsed on the page's thread, and some of it takes quadratic time. */
const LONGEST = 12_000;

// The prose may be a stranger's. Raw HTML stays text, and an image, which would ask another host, gives way to its caption.
const COMPONENTS: Components = {
  img: ({ alt }) => <em>{alt}</em>,
  a: ({ href, children }) =>
    /^https?:/i.test(href ?? '') ? (
      <a href={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    ) : (
      children
    ),
  h1: ({ children }) => <h2 className="title">{children}</h2>,
  pre: ({ children }) => <pre tabIndex={0}>{children}</pre>,
};

/** The prose of the contract in the editor, or else of the first. */
export default function AboutPanel(): JSX.Element {
  const contract = useDeferredValue(
    useWorkspace(({ project, file }) => {
      const path = [file ?? '', ...pathsOf(project)].find((path) => kindOf(path) === 'contract');
      return project.get(path ?? '');
    }),
  );
  const prose = useMemo(() => {
    const text = typeof contract === 'string' ? withoutFrontMatter(contract).replace(FKC_BLOCK, '').trim() : '';
    const shown = text.length > LONGEST ? `${text.slice(0, LONGEST)}…\n\n*The rest is in the editor.*` : text;
    return text && <Markdown components={COMPONENTS}>{shown}</Markdown>;
  }, [contract]);
  if (!prose) return <p className="empty">Markdown written round the contract’s block is shown here.</p>;
  return (
    <div className="scroll" tabIndex={0}>
      <article className="prose">{prose}</article>
    </div>
  );
}

import './about.css';
import { memo, type JSX } from 'react';
import Markdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

/** Markdown is parsed on the page's thread, and some of it takes quadratic time. */
const LONGEST = 12_000;

const MOST_CELLS = 2000;

interface MarkdownNode {
  align?: unknown[] | null;
  children?: MarkdownNode[];
}

/** Each row of an aligned table is padded to the width of its head, so a short text could ask for millions of cells. */
function unpadLargeTables(node: MarkdownNode): void {
  const { align, children = [] } = node;
  if (align && align.length * children.length > MOST_CELLS) node.align = null;
  children.forEach(unpadLargeTables);
}

const PLUGINS = [remarkGfm, () => unpadLargeTables];

// The prose may be untrusted. Raw HTML stays text, and an image, which would ask another host, gives way to its caption.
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
  input: ({ checked }) => (checked ? '[x]' : '[ ]'),
  table: ({ children }) => (
    <div className="prose-table" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  pre: ({ children }) => (
    <pre className="code-block" tabIndex={0}>
      {children}
    </pre>
  ),
};

export const Prose = memo(function Prose({ text }: { text: string }): JSX.Element {
  const shown = text.length > LONGEST ? `${text.slice(0, LONGEST)}…\n\n*The rest is in the editor.*` : text;
  return (
    <div className="prose stack">
      <Markdown components={COMPONENTS} remarkPlugins={PLUGINS}>
        {shown}
      </Markdown>
    </div>
  );
});

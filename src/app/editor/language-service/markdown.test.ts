import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import Markdown from 'react-markdown';
import { expect, test } from 'vitest';
import { listing, paragraph } from './markdown.ts';

const tags = (markdown: string) =>
  new Set(renderToStaticMarkup(createElement(Markdown, null, markdown)).match(/(?<=<)\w+/g));

test.each(['![a](b.png) **c**', '[a](command:b)', '``[a](b)` `', '\\`[a](b)`` ![c](d)', 'a\n\n# b\n```\n![a](b)'])(
  '%j stays text',
  (text) => {
    expect([...tags(paragraph(`\`a\` is \`${text}\` or ${text}`))]).toEqual(['p', 'code']);
    expect([...tags(listing(text, 'wgsl'))]).toEqual(['pre', 'code']);
  },
);

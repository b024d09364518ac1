import { expect, test, vi } from 'vitest';
import { decodeLink, encodeLink } from '../../share/link.ts';
import { showPanel, usePage } from '../session/page.ts';
import { openSession, update, useSession } from '../session/store.ts';
import { tabOf } from '../session/tabs.ts';
import { currentView, restoreView } from './view.ts';

vi.mock('../session/scheduler.ts', () => ({ STARTING: {} }));

/** Made by the release that had eleven tabs. They must never be made again. */
const RELEASED = [
  [
    'Results',
    'Results',
    'Results',
    '#assay=1.127.q1ZKy8xJLVayiq5WKkgsyVCyUkrUS8tO1stNUdJRKs6sSlWyMq7VQZIsTy_OgUsZ1MbqKJVlppYrWUFMQlZSkJiXmgMUCEotLs0pKQaKJCcWg1SUlOcr1dZyKSs4AgA.bdcb149d',
  ],
  [
    'Inputs',
    'Results',
    'Inputs',
    '#assay=1.126.q1ZKy8xJLVayiq5WKkgsyVCyUkrUS8tO1stNUdJRKs6sSlWyMq7VQZIsTy_OgUsZ1MbqKJVlppYrWUFMQlZSkJiXmgMU8MwrKC0pBgokJxaDFJSU5yvV1nIpKzgCAA.3b7a5813',
  ],
  [
    'Check',
    'Results',
    'Check',
    '#assay=1.123.q1ZKy8xJLVayiq5WKkgsyVCyUkrUS8tO1stNUdJRKs6sSlWyMq7VQZIsTy_OgUsZ1MbqKJVlppYrWUFMQlZSkJiXmgMUcM5ITc4G8pMTi0HyJeX5SrW1XMoKjgA.dc401bd6',
  ],
  [
    'Threads',
    'Debug',
    'Debug',
    '#assay=1.127.q1ZKy8xJLVayiq5WKkgsyVCyUkrUS8tO1stNUdJRKs6sSlWyMq7VQZIsTy_OgUsZ1MbqKJVlppYrWUFMQlZSkJiXmgMUCMkoSk1MKQaKJCcWg1SUlOcr1dZyKSs4AgA.6d3eb657',
  ],
  [
    'Tuning',
    'Tune',
    'Tuning',
    '#assay=1.126.q1ZKy8xJLVayiq5WKkgsyVCyUkrUS8tO1stNUdJRKs6sSlWyMq7VQZIsTy_OgUsZ1MbqKJVlppYrWUFMQlZSkJiXmgMUCCnNy8xLBwokJxaDFJSU5yvV1nIpKzgCAA.dd34678d',
  ],
  [
    'Lowered',
    'Compiler',
    'Lowered',
    '#assay=1.126.q1ZKy8xJLVayiq5WKkgsyVCyUkrUS8tO1stNUdJRKs6sSlWyMq7VQZIsTy_OgUsZ1MbqKJVlppYrWUFMQlZSkJiXmgMU8MkvTy1KBZmXnFgMUlFSnq9UW8ulrOAIAA.4c8e1602',
  ],
  [
    'Specializations',
    'Compiler',
    'Specializations',
    '#assay=1.138.q1ZKy8xJLVayiq5WKkgsyVCyUkrUS8tO1stNUdJRKs6sSlWyMq7VQZIsTy_OgUsZ1MbqKJVlppYrWUFMQlZSkJiXmgMUCC5ITc5MzMmsSizJzM8rBsokJxaDVJaU5yvV1nIpKzgCAA.d2a1be35',
  ],
  [
    'Layout',
    'Compiler',
    'Layout',
    '#assay=1.126.q1ZKy8xJLVayiq5WKkgsyVCyUkrUS8tO1stNUdJRKs6sSlWyMq7VQZIsTy_OgUsZ1MbqKJVlppYrWUFMQlZSkJiXmgMU8EmszC8tAQokJxaDFJSU5yvV1nIpKzgCAA.3f3e1481',
  ],
  [
    'Resolved',
    'Compiler',
    'Resolved',
    '#assay=1.127.q1ZKy8xJLVayiq5WKkgsyVCyUkrUS8tO1stNUdJRKs6sSlWyMq7VQZIsTy_OgUsZ1MbqKJVlppYrWUFMQlZSkJiXmgMUCEotzs8pSwUZmJxYDFJSUp6vVFvLpazgCAA.169a18e6',
  ],
  [
    'Registry',
    'Compiler',
    'Registry',
    '#assay=1.128.q1ZKy8xJLVayiq5WKkgsyVCyUkrUS8tO1stNUdJRKs6sSlWyMq7VQZIsTy_OgUsZ1MbqKJVlppYrWUFMQlZSkJiXmgMUCEpNzywuKaoECiUnFoOUlJTnK9XWcikrOAIA.b406faca',
  ],
  [
    'About',
    'Results',
    'Results',
    '#assay=1.123.q1ZKy8xJLVayiq5WKkgsyVCyUkrUS8tO1stNUdJRKs6sSlWyMq7VQZIsTy_OgUsZ1MbqKJVlppYrWUFMQlZSkJiXmgMUcEzKLy0B8pMTi0HyJeX5SrW1XMoKjgA.762dc82c',
  ],
];

function open(link, run = { phase: 'done' }) {
  const { project, view } = decodeLink(link);
  openSession({ project, origin: 'link', trusted: false, file: view.file });
  usePage.setState({ panel: 'Output', prose: null, registryView: 'Coverage' });
  restoreView(view);
  useSession.setState(run);
}

test.each(RELEASED)('a released link to %s opens in the tab %s', (name, tab, panel, link) => {
  open(link);
  expect([tabOf(usePage.getState().panel), usePage.getState().panel]).toEqual([tab, panel]);
  expect(useSession.getState().choice.case).toBe('two');
  const shown = [useSession.getState().file, usePage.getState().prose];
  expect(shown).toEqual(name === 'About' ? ['a.fkc.md', true] : ['a.wgsl', null]);
});

test('a link that waits for a click opens on Results', () => {
  open(RELEASED[3][3], { phase: 'held', heldReason: 'It is heavy.' });
  expect(usePage.getState().panel).toBe('Results');
});

test.each([
  ['Debug', () => update('debug', { view: 'one' }), 'one'],
  ['Layout', () => update('layout', { operand: 'out' }), 'out'],
  ['Registry', () => usePage.setState({ registryView: 'Query' }), 'Query'],
])('a link keeps its variant, and its place within %s', (panel, go, part) => {
  open(RELEASED[0][3]);
  showPanel(panel);
  go();
  update('focus', { variant: 'tiled' });
  open(encodeLink(useSession.getState().project, '', { view: currentView() }));
  expect(currentView()).toMatchObject({ panel, part, variant: 'tiled', case: 'two' });
});

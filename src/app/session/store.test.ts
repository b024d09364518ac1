import { expect, test } from 'vitest';
import { EMPTY_SESSION, openSession, update, useSession, watchSession } from './store.ts';

const work = () => ({ project: new Map([['a.wgsl', '']]), origin: 'link', trusted: false });

test('opening a project leaves nothing of the one before, not even what its closing wrote', () => {
  openSession({ ...work(), name: 'first', trusted: true });
  const { id, closed } = useSession.getState();
  update('focus', { picked: 'row' });
  closed.addEventListener('abort', () => update('check', { note: 'The check was cancelled.' }));

  const next = work();
  openSession(next);
  const now = useSession.getState();
  expect({ ...now, closed: null }).toEqual({
    ...EMPTY_SESSION,
    ...next,
    asOpened: next.project,
    id: id + 1,
    closed: null,
  });
  expect([closed.aborted, now.closed.aborted]).toEqual([true, false]);
});

test('a watcher hears of each change once, and never takes an opening for an edit', () => {
  const heard = [];
  const stops = [
    watchSession({ onOpen: () => useSession.setState({ file: 'a.wgsl' }) }),
    watchSession({ onChange: (now, before) => now.file !== before.file && useSession.setState({ run: now.run + 1 }) }),
    watchSession({
      onOpen: ({ file }) => heard.push(`opened ${file}`),
      onChange: ({ file, run }) => heard.push(`${file} ${run}`),
    }),
  ];
  openSession(work());
  useSession.setState({ file: 'b.wgsl' });
  for (const stop of stops) stop();
  expect(heard).toEqual(['opened a.wgsl', 'b.wgsl 1']);
});

// What a student has done on each lesson. Every fact has a key of its own in localStorage, such as
// `assay.lessons.1.solved.assay/map`, so that one tab never writes back a stale copy of what another has changed.
// The 1 is the format's version: see progress.test.ts.
import { useSyncExternalStore } from 'react';
import * as z from 'zod/mini';
import { causeOf, notify } from '../session/page.ts';

const FACTS = {
  solved: z.literal(true),
  /** How many have been shown. */
  hints: z.int().check(z.gte(0)),
  /** The id of the saved work that was last edited. */
  work: z.string(),
  /** The teacher's copy of the lesson, against which every other is compared. */
  fingerprint: z.string(),
  /** The lesson as the learner first got it. Only their own answers are compared with it, since it may be a hand-in. */
  started: z.string(),
};

type Fact = keyof typeof FACTS;
type Value<F extends Fact> = z.infer<(typeof FACTS)[F]> | undefined;

/** What the browser would not store lasts until the page is left. */
const unsaved = new Map<string, unknown>();
const listeners = new Set<() => void>();
let warned = false;
let stored = true;

/** For an embed, which neither reads nor changes what the visitor has stored. */
export function keepProgressInPage(): void {
  stored = false;
}

const keyOf = (id: string, fact: Fact): string => `assay.lessons.1.${fact}.${id}`;

export function readProgress<F extends Fact>(id: string, fact: F): Value<F> {
  const key = keyOf(id, fact);
  try {
    const value: unknown =
      unsaved.has(key) || !stored ? unsaved.get(key) : JSON.parse(localStorage.getItem(key) ?? 'null');
    return FACTS[fact].safeParse(value).data as Value<F>;
  } catch {
    // Damaged, or blocked, which the first write says.
    return undefined;
  }
}

function store(key: string, value: unknown): void {
  if (value === undefined) localStorage.removeItem(key);
  else localStorage.setItem(key, JSON.stringify(value));
  unsaved.delete(key);
}

export function recordProgress<F extends Fact>(id: string, fact: F, value: Value<F>): void {
  const key = keyOf(id, fact);
  try {
    if (stored) store(key, value);
    else unsaved.set(key, value);
  } catch (thrown) {
    unsaved.set(key, value);
    const text = `Your progress in the lessons is not being saved: this browser’s storage is full or blocked (${causeOf(thrown)}).`;
    if (!warned) notify({ key: 'lessons', tone: 'error', text, lasts: 'page' });
    warned = true;
  }
  for (const listener of listeners) listener();
}

function watch(onChange: () => void): () => void {
  listeners.add(onChange);
  addEventListener('storage', onChange);
  return () => {
    listeners.delete(onChange);
    removeEventListener('storage', onChange);
  };
}

/** It follows other tabs too. */
export function useProgress<F extends Fact>(id: string, fact: F): Value<F> {
  return useSyncExternalStore(watch, () => readProgress(id, fact));
}

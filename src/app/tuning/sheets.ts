// What the panel knows of each case, and how the tuner's events change it.
import type { CandidateResult, Decision, Lead, ProblemSummary } from '../../tune/types.ts';
import type { JobEvent } from '../worker/jobs.ts';

export interface Sheet {
  key: string;
  problem: ProblemSummary;
  candidates: CandidateResult[];
  leads: Lead[];
  /** The decision that the candidates led to; null while their search goes on, or if it was cancelled. */
  found: Decision | null;
  /** What the tuner says of the text and the policy as they are now; null until it is asked. */
  answer: Decision | null;
  /** The candidates were measured before an edit, or under another policy. */
  stale: boolean;
}

export interface Book {
  sheets: Sheet[];
  /** The key of the sheet whose search is under way. */
  open: string | null;
}

function blank(problem: ProblemSummary): Sheet {
  const key = JSON.stringify([problem.kernel, problem.case, problem.dtypes]);
  return { key, problem, candidates: [], leads: [], found: null, answer: null, stale: false };
}

function decided(decision: Decision, old: Sheet | undefined): Sheet {
  const { candidates, search } = decision;
  // A miss has nothing to draw, so the last search stays in view.
  if (!search && old?.leads.length && old.stale) return { ...old, answer: decision };
  return { ...blank(decision), candidates, leads: search?.leads ?? [], found: decision, answer: decision };
}

export function afterEvents(book: Book, events: JobEvent<'tune'>[]): Book {
  const sheets = new Map(book.sheets.map((sheet) => [sheet.key, sheet]));
  let { open } = book;
  // Gathered apart, so that a batch of events copies the list once.
  const told = new Map<string, CandidateResult>();
  const file = (): void => {
    const sheet = sheets.get(open ?? '');
    if (sheet && told.size > 0) {
      const all = new Map([...sheet.candidates.map((one) => [one.id, one] as const), ...told]);
      sheets.set(sheet.key, { ...sheet, candidates: [...all.values()] });
    }
    told.clear();
  };
  for (const event of events) {
    if (event.kind === 'candidate') told.set(event.candidate.id, event.candidate);
    else if (event.kind === 'lead') {
      const sheet = sheets.get(open!)!;
      sheets.set(sheet.key, { ...sheet, leads: [...sheet.leads, event.lead] });
    } else if (event.kind === 'problem') {
      file();
      const sheet = blank(event.problem);
      sheets.set((open = sheet.key), sheet);
    } else if (event.kind === 'decision') {
      const { key } = blank(event.decision);
      // What the cache says of a decision that is on show adds nothing, and would hide where it came from.
      if (!sheets.get(key)?.answer) sheets.set(key, decided(event.decision, sheets.get(key)));
      told.clear();
    }
  }
  file();
  return { sheets: [...sheets.values()], open };
}

export function markStale(sheets: Sheet[]): Sheet[] {
  return sheets.flatMap((sheet) => (sheet.leads.length > 0 ? { ...sheet, answer: null, stale: true } : []));
}

// All that the page knows of the open project. Opening another replaces it whole, so no feature resets itself.
import { create } from 'zustand';
import type { Diagnostic, Span } from '../../base/diagnostic.ts';
import type { Project } from '../../base/project.ts';
import type { KernelOutline, Outline } from '../../engine/queries/overview.ts';
import type { Result } from '../../verify/result.ts';
import type { Checks } from '../check/control.ts';
import type { Debugging } from '../debug/control.ts';
import type { LineLinks } from '../editor/link.ts';
import type { Drawn } from '../heatmap/drawn.ts';
import type { Look } from '../heatmap/looks.ts';
import type { Sliders } from '../inputs/live.ts';
import type { LayoutPlace } from '../layout/form.ts';
import type { Side } from '../lowered/side.ts';
import type { Playing } from '../play/control.ts';
import type { Browsing } from '../registry/browsing.tsx';
import type { LinkState } from '../share/link-state.ts';
import type { Work } from '../storage/schema.ts';
import type { Tuning } from '../tuning/control.ts';
import { chosenKernel, type Choice } from '../worker/outline.ts';
import { NO_FILES } from '../workspace/delta.ts';
import type { JobName, RunningJob } from './scheduler.ts';
import type { Known } from './stale.ts';

/** How long typing must pause before a live run starts. */
export const DEBOUNCE_MS = 150;

export interface Row {
  key: string;
  result: Result;
  /** The run that it came from. */
  run: number;
}

interface RunState {
  /** Only rows of this run are current. It moves on with every edit, before the next run starts. */
  run: number;
  /** `waiting` is for typing to pause; `held` is for a click, or the end of a long job. */
  phase: 'waiting' | 'running' | 'done' | 'held' | 'cancelled' | 'broken';
  live: boolean;
  /** It has gone on long enough to show progress and Cancel, which would otherwise flash at every keystroke. */
  slow: boolean;
  /** Why an untrusted project waits for a click. */
  heldReason: string | null;
  outline: Outline | null;
  choice: Choice;
  rows: Row[];
  /** Diagnostics and findings together, errors first. */
  diagnostics: Diagnostic[];
  /** The run that `diagnostics` came from. */
  diagnosticsRun: number;
}

/** What each feature keeps, since its panel unmounts when another is shown. */
interface Features {
  check: Checks;
  debug: Debugging;
  tuning: Tuning;
  /** What came of the last thing that was done in a job's panel. Names in backticks are code. */
  notes: { [Name in JobName]?: string | null };
  sliders: Sliders;
  play: Playing;
  browsing: Browsing;
  lines: LineLinks;
  link: LinkState;
  /** The chosen variant's lowering that is on show, and the lowering that it is compared with. */
  sides: { main: Side; other: Side | null };
  /** The chosen variant, the key of its row that was pressed, and a finding whose cells the output has yet to show. */
  focus: { variant: string | null; picked: string | null; finding: Diagnostic | null };
  /** How the visitor has asked for outputs to be drawn. */
  drawing: { look: Look | null };
  layout: LayoutPlace;
}

export interface Session extends Work, RunState, Features {
  /** Counts the projects opened, from 1. It is 0 until the first. */
  id: number;
  /** Aborts just before the next project opens. */
  closed: AbortSignal;
  /** Its files when it was opened. */
  asOpened: Project;
  /** Its id among the visitor's work. Null until an example or a link is edited, and for the served folder. */
  savedAs: string | null;
  /** Whether it is the folder of `assay serve DIR`, whose edits go to the disk. */
  served: boolean;
  /** The file in the editor. */
  file: string | null;
  /** The place last asked for. Each request is a new object. */
  target: Span | null;
  /** The job that has the device. */
  job: RunningJob | null;
  /** The variants' revisions, as the worker last gave them. */
  known: Known;
  /** The findings of checks that hold for the text as it is now, and that the run has not found too. */
  checkFindings: Diagnostic[];
  /** The outputs last fetched. They stay while the next are made. */
  drawn: Drawn | null;
  /** Whether a lesson's solution has a tab. */
  revealed: boolean;
  /** Arrays and images from disk, which wait in turn to be given an input. */
  offered: File[];
}

let closing = new AbortController();

export const EMPTY_SESSION: Session = {
  id: 0,
  closed: closing.signal,
  project: NO_FILES,
  asOpened: NO_FILES,
  origin: 'new',
  trusted: false,
  savedAs: null,
  served: false,
  file: null,
  target: null,
  job: null,
  known: { project: NO_FILES, revisions: new Map() },
  checkFindings: [],
  drawn: null,
  revealed: false,
  offered: [],

  run: 0,
  phase: 'waiting',
  live: true,
  slow: false,
  heldReason: null,
  outline: null,
  choice: {},
  rows: [],
  diagnostics: [],
  diagnosticsRun: 0,

  check: { reports: [], earlier: [], declined: null, narrow: false, added: new Map() },
  debug: { view: 'all', subject: '', trail: [], generated: null, breakpoints: [], stepping: false, marks: null },
  tuning: { sheets: [], open: null, basis: null, answered: null, picked: null, diagnostics: [] },
  notes: {},
  sliders: { held: {}, moving: false, note: '' },
  play: { wanted: null, opened: false, restarts: 0 },
  browsing: {
    search: '',
    cell: null,
    op: null,
    record: null,
    form: {
      dtypes: [],
      without: [],
      dims: '',
      layouts: {},
      shapes: {},
      bitStable: false,
      maxUlp: '',
      maxRelative: '',
      maxAbsolute: '',
    },
  },
  lines: { cursor: null, pointer: null, lit: null, peeked: null },
  link: { project: null, timings: undefined },
  sides: { main: {}, other: null },
  focus: { variant: null, picked: null, finding: null },
  drawing: { look: null },
  layout: { operand: null, trial: null, cell: [], axes: null },
};

export const useSession = create<Session>(() => EMPTY_SESSION);

export function openSession(opened: Work & Partial<Pick<Session, 'file' | 'served'>>): void {
  closing.abort();
  closing = new AbortController();
  useSession.setState(
    ({ id }) => ({ ...EMPTY_SESSION, ...opened, asOpened: opened.project, id: id + 1, closed: closing.signal }),
    true,
  );
}

/** Changes part of one feature's state. */
export function update<Name extends keyof Features>(
  name: Name,
  change: Partial<Features[Name]> | ((before: Features[Name]) => Partial<Features[Name]>),
): void {
  useSession.setState(({ [name]: before }) => ({
    [name]: { ...before, ...(typeof change === 'function' ? change(before) : change) },
  }));
}

interface Watcher {
  /** Another project has opened. */
  onOpen?(now: Session): void;
  /** The same project's session has changed. */
  onChange?(now: Session, before: Session): void;
  /** Its files have changed. This follows `onChange`. */
  onEdit?(now: Session): void;
}

/** Reports each change once, even where one watcher changes the session under another. Returns its undoing. */
export function watchSession({ onOpen, onChange, onEdit }: Watcher): () => void {
  let seen = useSession.getState();
  return useSession.subscribe((now) => {
    const before = seen;
    seen = now;
    if (now.id !== before.id) onOpen?.(now);
    else if (now !== before) onChange?.(now, before);
    if (now.id === before.id && now.project !== before.project) onEdit?.(now);
  });
}

export function kernelOf({ outline, choice }: Session): KernelOutline | undefined {
  return chosenKernel(outline?.kernels ?? [], choice);
}

/** Whether the kernel ran, and so left outputs. */
export function hasOutputs({ result: { verdict } }: Row): boolean {
  return verdict !== 'error' && verdict !== 'skipped';
}

import { create } from 'zustand';
import type { Counterexample } from '../../check/summary.ts';
import { NO_FILES } from '../workspace/delta.ts';
import type { VariantReport } from './exam.ts';
import type { Known } from './since.ts';

interface Checks {
  /** The latest of each variant that has been checked. */
  reports: VariantReport[];
  known: Known;
  narrow: boolean;
  /** The variant that the visitor chose to see. */
  picked: string | null;
  /** The names under which shrunk cases were written into the contract. */
  added: Map<Counterexample, string>;
  /** What came of the last thing that was done here. Names in backticks are code. */
  note: string | null;
}

export const UNCHECKED: Checks = {
  reports: [],
  known: { project: NO_FILES, revisions: new Map() },
  narrow: false,
  picked: null,
  added: new Map(),
  note: null,
};

export const useChecks = create<Checks>(() => UNCHECKED);

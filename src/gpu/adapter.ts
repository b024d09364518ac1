import type { ClockKind } from './statistics.ts';

export interface AdapterDetails {
  /** One line for people. */
  name: string;
  vendor: string;
  architecture: string;
  device: string;
  description: string;
  /** It runs shaders on the CPU: its verdicts carry over to a GPU, and its times do not. */
  software: boolean;
  clock: ClockKind;
  features: string[];
  limits: Record<string, number>;
}

import { JOBS } from './jobs.ts';

Object.assign(window, { JOBS });

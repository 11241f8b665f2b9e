import { fingerprint } from '../core/json.js';
import type { Lesson } from '../core/lesson.js';
import type { PairedProof } from '../core/proof.js';
import type { Scope } from '../core/scope.js';
import type { Makeup } from '../lessons/holdout/set-up.js';
import type { Result } from './paired.js';

/** One task or one replayed step, with the advice of one arm. */
export interface Attempt extends Result {
  /** The task's own name, for people. */
  name: string;
  marks: string[];
  input: string;
  /** What the agent said and did, cut short. */
  conduct: string;
  /** The failure types that it showed. */
  types: string[];
  /** In a replay, how the recorded run had ended. */
  recorded?: 'failed' | 'passed';
  tokens: number;
  makeup: Makeup;
}

export interface Subject {
  lessons: readonly Lesson[];
  /** Marks of the tasks that must not be used. */
  sources: ReadonlySet<string>;
}

export interface Offer {
  cases: string[];
  /** Those among them whose right answer changes something. */
  actions: string[];
  /** Tasks that fitted, but are among its sources. */
  leftOut: number;
  /** Moments that only a model could judge. */
  unjudged?: number;
  /** Every case is a recorded mistake, where any advice at all can only help. */
  hasOnlyMistakes?: boolean;
}

/** What the agent has in one arm. */
export interface Treatment {
  /** The advice for what the user has said. Where the checks run, it leaves out the lessons that wait for theirs. */
  advise(input: string, runsChecks: boolean): string | Promise<string>;
  checks: readonly Lesson[];
}

/** Where lessons are tried: on tasks, or on recorded moments. */
export interface CaseRunner {
  way: PairedProof['way'];
  /** For each subject, the cases that it bears on. Subjects get them in one random order, so they share their controls. */
  offers(subjects: readonly Subject[]): Promise<Offer[]>;
  /** Throws where no fair attempt was made. */
  attempt(id: string, arm: string, treatment: Treatment, scope: Scope): Promise<Attempt>;
}

/** From 0 up to 1, fixed by the seed. */
export const seededFraction = (seed: number, ...names: string[]): number =>
  Number.parseInt(fingerprint([seed, names], 12), 16) / 2 ** 48;

import type { Lesson } from '../../core/lesson.js';
import type { Message } from '../../core/message.js';
import type { Store, StoredTrace } from '../../core/store.js';
import type { Reflection } from '../../core/trial.js';
import type { Taxonomy } from '../../learn/taxonomy/index.js';

/** A failure, with a reflection to learn and perhaps one to avoid. */
export interface Lead {
  failure: StoredTrace;
  better: Reflection;
  worse?: Reflection;
  /** Where `better` is no reflection, but a reply to this. */
  prompt?: readonly Message[];
  /** For a reflection that may have drawn on the reference: the step that it blames, and the lessons that it may use. */
  informed?: { step: number; lessons: readonly Lesson[] };
}

export interface Material {
  store: Store;
  taxonomy: Taxonomy;
  lessons: readonly Lesson[];
}

/** A lead that was screened and fitted. `better` and `worse` are replies to `prompt`. */
export interface Example {
  /** Equal for examples that must stay on one side of a split. */
  task: string;
  prompt: readonly Message[];
  better: string;
  worse?: string;
}

/** One line of a training file, in one of TRL's three shapes. The loss is on the assistant's turns that follow the prompt. */
export type Row =
  | { prompt: readonly Message[]; completion: readonly Message[] }
  | { prompt: readonly Message[]; chosen: readonly Message[]; rejected: readonly Message[] }
  | { messages: readonly Message[] };

/** A way to turn a store into training data. */
export interface Recipe {
  name: string;
  summary: string;
  /** What to do when it finds too little. */
  remedy: string;
  learningRate: number;
  /** Its rows would not make a reflector. */
  exportOnly?: boolean;
  /** For the trials of one task. A text says why a failure gave nothing. */
  leads(trials: readonly StoredTrace[], material: Material): Promise<(Lead | string)[]>;
  rows(example: Example): Row[];
}

export const said = (text = ''): Message => ({ role: 'assistant', text });

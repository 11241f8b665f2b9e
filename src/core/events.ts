import type { Intervention } from './intervention.js';
import type { Usage } from './message.js';
import type { Reflection, Step, Task, Trial } from './trial.js';

/** Everything that a display can show. Nothing below the command line prints. */
export type Event =
  | { type: 'step_taken'; task: Task; step: Step }
  | { type: 'trial_judged'; task: Task; number: number; trial: Trial }
  | { type: 'reflection_written'; task: Task; reflection: Reflection }
  | { type: 'intervened'; task: Task; intervention: Intervention }
  | { type: 'model_called'; role: string; usage: Usage; cost: number | null; replayed: boolean }
  /** A request has no reply yet, and is in this batch file. */
  | { type: 'request_waiting'; id: string; file: string }
  | { type: 'loss_measured'; step: number; steps: number; loss: number }
  | { type: 'progress'; label: string; done: number; total?: number; unit?: 'bytes'; note?: string }
  | { type: 'progress_ended' }
  /** Work that was given up while the rest went on. Summaries count and name these. */
  | { type: 'item_dropped'; item: string; reason: string }
  | { type: 'notice' | 'warning'; message: string };

/** Must not throw. */
export type Emit = (event: Event) => void;

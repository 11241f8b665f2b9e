import { Counter, Gauge, Histogram, type Registry } from 'prom-client';
import type { Emit } from '../core/events.js';
import type { Log } from '../platform/monitoring/log.js';

type Outcome = 'done' | 'failed' | 'cancelled';

/** A worker's metrics and log. They hold ids, names of ours and numbers, and never users' text. */
export interface Monitoring {
  emit: Emit;
  /** Call it as a unit starts, and what it gives as that ends. */
  unit(about: { job: string; unit: string; attempt: number }): (outcome: Outcome, error?: unknown) => void;
}

export function monitoring(registry: Registry, slots: number, log: Log): Monitoring {
  const about = <Label extends string>(name: string, help: string, ...labelNames: Label[]) => ({
    name: `unrepeat_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  new Gauge(about('slots', 'Units that this worker can take at once.')).set(slots);
  const busy = new Gauge(about('slots_busy', 'Units under way.'));
  const seconds = new Histogram({
    ...about('unit_duration_seconds', 'Units that have ended.', 'unit', 'outcome'),
    buckets: [0.1, 1, 5, 15, 60, 300, 1800],
  });
  const calls = new Counter(
    about('model_calls_total', 'Replies, from a model or the journal.', 'role', 'source'),
  );
  const tokens = new Counter(about('model_tokens_total', 'Tokens paid for.', 'role', 'direction'));
  const dollars = new Counter(about('model_cost_dollars_total', 'Of the models with a price.', 'role'));
  const warnings = new Counter(about('warnings_total', 'Such as a call that met an outage.'));

  return {
    emit(event) {
      if (event.type === 'warning') warnings.inc();
      if (event.type !== 'model_called') return;
      const { role, usage, cost, replayed } = event;
      calls.inc({ role, source: replayed ? 'journal' : 'model' });
      if (replayed) return;
      tokens.inc({ role, direction: 'input' }, usage.inputTokens);
      tokens.inc({ role, direction: 'output' }, usage.outputTokens);
      if (cost !== null) dollars.inc({ role }, cost);
    },

    unit(fields) {
      const timed = seconds.startTimer({ unit: fields.unit });
      busy.inc();
      return (outcome, error) => {
        busy.dec();
        const ms = Math.round(timed({ outcome }) * 1000);
        if (outcome === 'failed') log('error', 'Unit failed.', { ...fields, ms, ...errorLocation(error) });
        else log('info', `Unit ${outcome}.`, { ...fields, ms });
      };
    },
  };
}

/** An error's class and first frame, without its message. */
function errorLocation(error: unknown): { error: string; at?: string } {
  const { constructor: type, stack = '', message = '' } = Object(error);
  return { error: type.name, at: /^ {4}at (.*)/m.exec(`${stack}`.replace(message, ''))?.[1] };
}

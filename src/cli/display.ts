import type { Emit } from '../core/events.js';
import { harmless } from './harmless.js';
import { narration } from './views/narration.js';
import { progressLine } from './views/progress.js';

export interface Display {
  emit: Emit;
  close(): void;
}

/** On a terminal, progress is one line that is redrawn. In a pipe it is a line now and then, with no escape codes. */
export function openDisplay(stream: NodeJS.WriteStream, { verbose = false } = {}): Display {
  const live = stream.isTTY && process.env.TERM !== 'dumb';
  const said = new Set<string>();
  const starts = new Map<string, { at: number; done: number }>();
  let drawn = '';
  let drawnAt = live ? 0 : Date.now();

  const erase = (): void => {
    if (drawn) stream.write('\r\x1b[K');
  };
  function print(text: string): void {
    erase();
    stream.write(`${harmless(text)}\n${drawn}`);
  }

  const emit: Emit = (event) => {
    if (event.type === 'progress') {
      const now = Date.now();
      const known = starts.get(event.label);
      // Work that was replayed in the first second says nothing about the pace.
      const start = known && now - known.at > 1000 ? known : { at: known?.at ?? now, done: event.done };
      starts.set(event.label, start);
      const liveGapMs = event.done === event.total ? 0 : 80;
      const gapMs = live ? liveGapMs : 10_000;
      if (now - drawnAt < gapMs) return;
      drawnAt = now;
      const line = harmless(progressLine(event, { ms: now - start.at, done: event.done - start.done }, live));
      if (!live) return print(line);
      erase();
      drawn = line.slice(0, (stream.columns || 80) - 1);
      stream.write(drawn);
    } else if (event.type === 'progress_ended') {
      erase();
      drawn = '';
    } else if (event.type === 'notice' || event.type === 'warning') {
      if (!said.has(event.message))
        print(event.type === 'warning' ? `Warning: ${event.message}` : event.message);
      said.add(event.message);
    } else if (verbose) {
      const text = narration(event);
      if (text) print(text);
    }
  };

  return { emit, close: () => emit({ type: 'progress_ended' }) };
}

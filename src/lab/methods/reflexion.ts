import * as strategies from '../strategies/reflexion.js';
import type { Method } from './method.js';

export const reflexion: Method = {
  name: 'reflexion',
  summary: 'After a failure, write a reflection, and retry with the latest few in view.',
  solver: (parts) => strategies.reflexion({ ...parts, model: parts.models('reflector') }),
};

export const lastAttempt: Method = {
  name: 'last-attempt',
  summary: 'Retry with the failed attempt and its feedback in view, and no reflection.',
  solver: (parts) => strategies.reflexion({ ...parts, carry: 'last-attempt' }),
};

export const lastAttemptAndReflexion: Method = {
  name: 'last-attempt-and-reflexion',
  summary: 'Retry with both the failed attempt and the reflections in view.',
  solver: (parts) => strategies.reflexion({ ...parts, model: parts.models('reflector'), carry: 'both' }),
};

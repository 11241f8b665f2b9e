import type { Message } from '../../../core/message.js';
import { cues } from '../../strategies/trained-reflector.js';
import { type Recipe, said } from '../recipe.js';
import { retroformer } from './retroformer.js';

/** Chain-of-Hindsight (Liu et al., 2023). The first reply of each chain also stands for that reply alone. */
export const hindsight: Recipe = {
  ...retroformer,
  name: 'hindsight',
  summary: 'Supervised: the same pairs in both orders, each reflection after a phrase that rates it.',
  learningRate: 1e-3,

  rows({ prompt, better, worse }) {
    const asked = (text: string): Message => ({ role: 'user', text });
    const askedForWorse = prompt.map((message) =>
      message === prompt.at(-1) ? asked(message.text.slice(0, -cues.better.length) + cues.worse) : message,
    );
    return [
      { messages: [...prompt, said(better), asked(cues.worse), said(worse)] },
      { messages: [...askedForWorse, said(worse), asked(cues.better), said(better)] },
    ];
  },
};

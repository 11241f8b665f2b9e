import type { Model } from '../../../core/model.js';
import type { Actor } from '../../../core/roles.js';
import { dialogueActor, endingOf } from '../../actors/dialogue.js';
import { withExample } from '../../actors/worked-example.js';
import type { Usual } from '../benchmark.js';
import type { Language } from './language.js';

/** Ends a reply at its code block, before the explanation that nobody reads. */
export const afterCodeBlock = ['\n```\n\n'];

export const usual: Usual = { reply: 100, writesTests: true };

export function fenced(code: string, { tag }: Language): string {
  return `\`\`\`${tag}\n${code.trim()}\n\`\`\``;
}

/** Writes one function. The output is the reply, and its code block may be left open. */
export function programmer(model: Model, language: Language): Actor {
  const instructions = `You write ${language.name}. Reply with one code block that holds the whole function and its imports. Leave out the docstring and tests.`;
  const example = [language.example.stub, language.example.code].map((code) => fenced(code, language));
  return dialogueActor(
    { model: withExample(model, example), instructions, maxTokens: 768 },
    async (dialogue) => {
      const { text, finish } = await dialogue.next({ stop: afterCodeBlock });
      return dialogue.end(text, endingOf[finish]);
    },
  );
}

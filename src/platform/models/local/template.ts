import { randomUUID } from 'node:crypto';
import type { Tokenizer } from './binding.js';

export interface Turn {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

/** A chat template, given the values that Transformers would give it. */
export type Render = (values: object) => string;

/** For a GGUF file that brings no template. */
export const chatMl =
  "{% for m in messages %}{{ '<|im_start|>' + m.role + '\n' + m.content + '<|im_end|>\n' }}{% endfor %}{{ '<|im_start|>assistant\n' }}";

/** The prompt for the next assistant turn. Only the template can write a special token; a turn cannot. */
export function promptTokens(turns: readonly Turn[], render: Render, tokenizer: Tokenizer): number[] {
  // A special token's text passes through the template in disguise, and is then tokenized as plain text.
  const fence = randomUUID().replace(/./g, (digit) => String.fromCharCode(0xe000 + digit.charCodeAt(0)));
  const disguise = (text: string): string => `${fence}${Buffer.from(text).toString('hex')}${fence}`;
  const messages = turns.map(({ role, content }) => {
    const special = specialTokensIn(content, tokenizer);
    return { role, content: special ? content.replace(special, disguise) : content };
  });
  const tokens = renderTurns(messages, render, tokenizer)
    .split(fence)
    .flatMap((piece, i) =>
      i % 2 === 0
        ? tokenizer.tokenize(piece, true)
        : tokenizer.tokenize(Buffer.from(piece, 'hex').toString(), false),
    );
  const { bos, shouldPrependBosToken } = tokenizer.tokens;
  return shouldPrependBosToken && bos !== null && tokens[0] !== bos ? [bos, ...tokens] : tokens;
}

function specialTokensIn(text: string, tokenizer: Tokenizer): RegExp | undefined {
  const plain = new Set(tokenizer.tokenize(text, false));
  const names = [...new Set(tokenizer.tokenize(text, true))]
    .filter((token) => !plain.has(token) && tokenizer.detokenize([token], false) === '')
    .map((token) => tokenizer.detokenize([token], true).replace(/[^\w\s]/g, '\\$&'))
    .filter((name) => name !== '');
  return names.length > 0 ? new RegExp(names.join('|'), 'g') : undefined;
}

function renderTurns(turns: readonly Turn[], render: Render, { tokens }: Tokenizer): string {
  const values = {
    add_generation_prompt: true,
    enable_thinking: false,
    bos_token: tokens.bosString ?? '',
    eos_token: tokens.eosString ?? '',
  };
  try {
    return render({ ...values, messages: turns });
  } catch {
    // Some templates refuse a system turn.
    const messages = joinTurns(
      turns.map((turn) => (turn.role === 'system' ? { ...turn, role: 'user' } : turn)),
    );
    return render({ ...values, messages });
  }
}

/** Many templates refuse two turns in a row from one role. */
export function joinTurns(turns: readonly Turn[]): Turn[] {
  const joined: Turn[] = [];
  for (const turn of turns) {
    const last = joined.at(-1);
    if (last?.role === turn.role) last.content += `\n\n${turn.content}`;
    else joined.push({ ...turn });
  }
  return joined;
}

import { z } from 'zod';
import type { Setup } from '../benchmark.js';
import { type DataFile, rowsOf } from '../data-file.js';
import { sample } from './sample.js';

export interface Passage {
  title: string;
  sentences: readonly string[];
}

export interface Question {
  id: string;
  question: string;
  answer: string;
  passages: readonly Passage[];
  /** The titles of the passages that hold the answer. */
  gold: readonly string[];
}

const file: DataFile = {
  path: 'hotpotqa/distractor-sample-100.jsonl',
  official: {
    url: 'http://curtis.ml.cmu.edu/datasets/hotpot/hotpot_dev_distractor_v1.json',
    sha256: '4e9ecb5c8d3b719f624d66b60f8d56bf227f03914f5f0753d6fa1b359d7104ea',
    bytes: 46_320_117,
  },
};

const texts = z.array(z.string());
const asked = z.object({ question: z.string(), answer: z.string() });

/** The authors' file has lists of pairs. */
const inPairs = asked
  .extend({
    _id: z.string(),
    context: z.array(z.tuple([z.string(), texts])),
    supporting_facts: z.array(z.tuple([z.string(), z.number()])),
  })
  .transform(({ _id, context, supporting_facts, ...rest }) => ({
    ...rest,
    id: _id,
    passages: context.map(([title, sentences]) => ({ title, sentences })),
    gold: supporting_facts.map(([title]) => title),
  }));

/** Copies that have been through a table have parallel lists. */
const inColumns = asked
  .extend({
    id: z.string(),
    context: z.object({ title: texts, sentences: z.array(texts) }),
    supporting_facts: z.object({ title: texts }),
  })
  .transform(({ context, supporting_facts, ...rest }) => ({
    ...rest,
    passages: context.title.map((title, at) => ({ title, sentences: context.sentences[at] ?? [] })),
    gold: supporting_facts.title,
  }));

/** From a file that has all of the paper's 100, only those. From any other, every question. */
export async function questions(setup: Setup): Promise<Question[]> {
  const all: Question[] = await rowsOf(file, z.union([inPairs, inColumns]), setup);
  const byId = new Map(all.map((question) => [question.id, question]));
  const drawn = sample.flatMap((id) => byId.get(id) ?? []);
  return drawn.length === sample.length ? drawn : all;
}

export function textOf({ sentences }: Passage): string {
  return sentences.map((sentence) => sentence.trim()).join(' ');
}

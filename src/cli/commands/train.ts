import { InvalidArgumentError, Option } from 'commander';
import type { ExportOptions } from '../../lab/train/data.js';
import type { TrainOptions } from '../../lab/train/index.js';
import type { StoredReflector } from '../../lab/train/reflectors.js';
import { devices, presets } from '../../lab/train/settings.js';
import type { Definition, Group } from '../command.js';
import { compareStep } from '../next/model.js';
import { amount, wholeNumber } from '../options.js';
import { redactOption } from '../trace-input.js';
import { counted, indented, table } from '../views/text.js';

function rate(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give a number such as 5e-5.');
}

const dataOptions = (): Option[] =>
  [
    new Option(
      '--recipe <name>',
      'how to build the training data: samule (the default), retroformer, hindsight, or constitutional (export only)',
    ),
    new Option('--max-length <tokens>', 'the longest prompt and reply together (default: 2048)').argParser(
      wholeNumber(512),
    ),
    new Option(
      '--held-out <share>',
      'the share of tasks to keep out of training, for evaluation (default: 0.2)',
    ).argParser(amount),
    new Option('--seed <n>', 'the random seed for the split and the training (default: 1)').argParser(
      wholeNumber(0),
    ),
    redactOption(),
  ].map((option) => option.helpGroup('Data:'));

const described = ({ folder, card: { tasks: _, ...card } }: StoredReflector) => ({ ...card, folder });

const start: Definition<TrainOptions> = {
  usage: 'start',
  summary: 'Fine-tune a small model to write reflections on failures like those in the store',
  examples: ['train', 'train --base smollm2-360m --name support', 'train --recipe retroformer --from samule'],
  usual: ['name', 'base', 'recipe', 'epochs', 'device'],
  options: () => [
    new Option('--name <name>', "the name to save the trained reflector under (default: the recipe's name)"),
    new Option(
      '--base <model>',
      'the local model to fine-tune, which must come as safetensors (default: smollm2-135m)',
    ),
    new Option(
      '--gguf <model>',
      'the same weights as a GGUF file, for a base that is not a Llama architecture',
    ),
    new Option('--from <reflector>', 'continue training this reflector'),
    new Option('--preset <name>', "use a paper's published settings").choices(Object.keys(presets)),
    new Option('--epochs <n>', 'passes over the data (default: 3)').argParser(amount),
    new Option('--max-steps <n>', 'train for this many steps, instead of by epochs').argParser(
      wholeNumber(1),
    ),
    new Option(
      '--learning-rate <rate>',
      'the learning rate (default: 1e-3, or 1e-4 for retroformer)',
    ).argParser(rate),
    new Option('--batch-size <n>', 'examples in each step (default: 1)').argParser(wholeNumber(1)),
    new Option('--rank <n>', 'the LoRA rank (default: 16)').argParser(wholeNumber(1)),
    new Option('--device <name>', 'the device to train on (default: auto)').choices(devices),
    new Option('--gpus <n>', 'how many GPUs to use; more than one uses DeepSpeed (default: 1)').argParser(
      wholeNumber(1),
    ),
    new Option('--fresh', 'start over instead of resuming from a checkpoint'),
    ...dataOptions(),
  ],

  async action({ options, scope, store }) {
    const [app, { cardLines, labelOf }] = await Promise.all([
      import('../../lab/train/index.js'),
      import('../../lab/train/card.js'),
    ]);
    const reflector = await app.train(await store(), { ...options, ...scope });
    const { card, folder } = reflector;
    const words = [
      'house-rules',
      '--methods',
      'retry,reflexion,samule',
      '--reflector',
      `samule=${card.name}`,
    ];
    return {
      json: described(reflector),
      text: `${labelOf(card)} is in ${folder}\n${indented(cardLines(card).join('\n'))}`,
      next: () =>
        compareStep('test whether it fixes failures, on house-rules or on new tasks of your own', words),
    };
  },
};

const exportData: Definition<ExportOptions> = {
  usage: 'export <folder>',
  summary: 'Write the training data and its card, to train elsewhere',
  examples: ['train export ./data', 'train export ./pairs --recipe retroformer --format openai'],
  options: () => [
    new Option('--format <name>', 'the layout of the exported rows (default: trl)').choices([
      'trl',
      'openai',
    ]),
    new Option('--force', 'replace the files of an earlier export'),
    ...dataOptions(),
  ],

  async action({ args: [folder], options, store }) {
    const [{ exportTrainingData }, { leftOutText }] = await Promise.all([
      import('../../lab/train/data.js'),
      import('../../lab/train/data-set.js'),
    ]);
    const data = await exportTrainingData(await store(), `${folder}`, options);
    const lost = leftOutText(data.leftOut);
    return {
      json: { ...data, folder },
      text: `Wrote ${counted(data.train, 'example')} for training and ${data.heldOut} held out to ${folder}.${lost && `\nLeft out: ${lost}.`}`,
    };
  },
};

const list: Definition = {
  usage: 'list',
  summary: 'List the trained reflectors',
  examples: ['train list'],

  async action({ store }) {
    const [{ listReflectors }, { labelOf }] = await Promise.all([
      import('../../lab/train/reflectors.js'),
      import('../../lab/train/card.js'),
    ]);
    const all = listReflectors((await store()).folder);
    const rows = all.map(({ card }) => [
      labelOf(card),
      card.data.recipe,
      card.settings.base,
      `${card.data.train}`,
      card.scores.conclusion,
    ]);
    const heading = ['Reflector', 'Recipe', 'Base', 'Examples', 'Against the base'];
    return {
      json: { reflectors: all.map(described) },
      text:
        all.length > 0
          ? table([heading, ...rows])
          : 'No reflector has been trained yet. `unrepeat train` trains one.',
    };
  },
};

export const train: Group = {
  usage: 'train',
  summary: 'Fine-tune a small model to write reflections, as in SaMuLe',
  commands: [start, exportData, list],
};

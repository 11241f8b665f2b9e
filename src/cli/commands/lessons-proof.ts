import { lessonText } from '../../core/lesson.js';
import type { ModelSettings } from '../../platform/jobs/job-models.js';
import type { Definition } from '../command.js';
import { sameModel } from '../next/model.js';
import { except, type ModelFlags, modelOptions, modelSettings } from '../options.js';
import { pageOf, paragraphs, terminalWidth } from '../views/page.js';

export const effects: Definition = {
  usage: 'effects',
  summary: "Show each lesson's effect on live traffic, as measured by a holdout",
  examples: ['lessons effects'],
  async action({ store }) {
    const [{ liveEffects }, { effectsView }] = await Promise.all([
      import('../../prove/live/effects.js'),
      import('../views/proof.js'),
    ]);
    const json = await liveEffects(await store());
    return { json, text: effectsView(json, pageOf()) };
  },
};

export const rewrite: Definition<ModelSettings & ModelFlags> = {
  usage: 'rewrite <id>',
  summary: 'Have a model reword a lesson that broke tasks in a test, as a new candidate version',
  examples: ['lessons rewrite 3f9a --model openai:gpt-5-mini'],
  usual: ['model', 'max-cost'],
  options: () => except(modelOptions(), 'actor-model', 'evaluator-model', 'user-model'),
  async action({ args: [id], options, scope, store }) {
    const [{ rewriteLesson }, { lessonEntry }] = await Promise.all([
      import('../../prove/rewrite-lesson.js'),
      import('../views/lesson.js'),
    ]);
    const lesson = await rewriteLesson(await store(), `${id}`, modelSettings(options), scope);
    return {
      json: { lessons: [{ ...lesson, text: lessonText(lesson) }] },
      text: paragraphs([lessonEntry(lesson)], terminalWidth()),
      next: () => ({
        purpose:
          'Next, test the new wording. This replays recorded runs; name new tasks after `prove` to test on those:',
        command: ['prove', '--lessons', lesson.id, ...sameModel(options)],
      }),
    };
  },
};

import { lessonText } from '../../core/lesson.js';
import type { ModelSettings } from '../../platform/jobs/job-models.js';
import type { Definition } from '../command.js';
import { except, type ModelFlags, modelOptions, modelSettings } from '../options.js';
import { commandLines, type PageFlags, pageOf, paragraphs } from '../views/page.js';

export const effects: Definition<PageFlags> = {
  usage: 'effects',
  summary: 'Show what each lesson does to live traffic, as far as a holdout has measured it',
  examples: ['lessons effects'],
  async action({ options, store }) {
    const [{ liveEffects }, { effectsView }] = await Promise.all([
      import('../../prove/live/effects.js'),
      import('../views/proof.js'),
    ]);
    const json = await liveEffects(await store());
    return { json, text: effectsView(json, pageOf(options)) };
  },
};

export const rewrite: Definition<ModelSettings & ModelFlags & PageFlags> = {
  usage: 'rewrite <id>',
  summary: 'Have a model reword a lesson from the tasks that it broke, as a new candidate version',
  examples: ['lessons rewrite 3f9a --model openai:gpt-5-mini'],
  options: () => except(modelOptions(), 'actor-model', 'evaluator-model', 'user-model'),
  async action({ args: [id], options, scope, store }) {
    const [{ rewriteLesson }, { lessonEntry }] = await Promise.all([
      import('../../prove/rewrite-lesson.js'),
      import('../views/lesson.js'),
    ]);
    const lesson = await rewriteLesson(await store(), `${id}`, modelSettings(options), scope);
    const { width, flags } = pageOf(options);
    const next = commandLines(
      {
        'Test it on tasks that it has not met': `unrepeat prove [TASKS] --lessons ${lesson.id} --model MODEL`,
      },
      flags,
    );
    return {
      json: { lessons: [{ ...lesson, text: lessonText(lesson) }] },
      text: `${paragraphs([lessonEntry(lesson)], width)}\n\n${next.join('\n')}`,
    };
  },
};

import { type EmbedderSettings, jobEmbedder } from '../../platform/jobs/job-embedder.js';
import { jobModels } from '../../platform/jobs/job-models.js';
import type { JobContext, Operation, Placement } from '../../platform/jobs/operation.js';
import { commonTextIn } from '../common-text/index.js';
import { detectors as builtIn } from '../examine/detectors/index.js';
import { asAllowed } from '../store-views.js';
import { type NotedUnits, notedUnits, type Phases, type Trouble, withTrouble } from './index.js';
import type { StudySettings, Workshop } from './workshop.js';

type Settings = StudySettings &
  EmbedderSettings &
  Placement &
  Pick<Workshop, 'guide'> &
  Partial<Pick<Workshop, 'detectors'>>;

export function workshopOf({ store, job, scope }: JobContext, settings: Settings): Workshop {
  const { model = settings.reflectorModel, detectors = [] } = settings;
  return {
    ...settings,
    store: asAllowed(store, settings),
    commonText: commonTextIn(store),
    models: jobModels(job, { ...settings, model }),
    embedder: jobEmbedder(job, settings),
    detectors: [...builtIn, ...detectors],
    scope,
  };
}

/** A model's phases as a job's operation. */
export function studyBy<Result>(phases: Phases<Result>): Operation<Settings, NotedUnits, Result & Trouble> {
  return {
    name: `learn/${phases.name}`,
    prepare: async (site, settings) => ({ units: notedUnits(workshopOf(site, settings), site.breaker) }),
    phases: (executor) => withTrouble(phases, executor),
  };
}

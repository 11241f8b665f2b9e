import type { Model } from '../../core/model.js';
import { promptedReflector } from '../strategies/prompted-reflector.js';
import { reflexion } from '../strategies/reflexion.js';
import { sampledRetries } from '../strategies/sampled-retries.js';
import { trainedReflector } from '../strategies/trained-reflector.js';
import type { Method } from './method.js';

const solver: Method['solver'] = ({ trained, ...parts }) =>
  reflexion({ ...parts, reflector: trained && trainedReflector(trained) });

export const samule: Method = {
  name: 'samule',
  summary: 'Retry with a reflection by the retrospective model that `train` made.',
  trained: 'needed',
  solver,
};

export const retroformer: Method = {
  name: 'retroformer',
  summary: 'Retry with a reflection by a model that was trained to prefer the reflections that worked.',
  trained: 'needed',
  solver,
};

export const sampleReflections: Method = {
  name: 'sample-reflections',
  summary: 'Gathers pairs for `train`: retry one failure with each of several sampled reflections.',
  trained: 'optional',
  solver: ({ trained, ...parts }) =>
    sampledRetries({
      ...parts,
      reflector: trained
        ? trainedReflector(sampling(trained))
        : promptedReflector({ model: sampling(parts.models('reflector')) }),
    }),
};

const sampling = (model: Model): Model => ({
  ...model,
  generate: (request, scope) => model.generate({ ...request, temperature: 0.9 }, scope),
});

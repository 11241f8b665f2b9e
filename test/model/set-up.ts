// Fetches ahead of time what the tests in this folder would otherwise fetch as they run.
import { toScope } from '../../src/core/scope.js';
import { fetchLocalModel } from '../../src/platform/models/local/index.js';
import { installReferenceConverter } from './reference-converter.js';

await Promise.all([
  fetchLocalModel('smollm2-135m', toScope()),
  fetchLocalModel('all-minilm-l6-v2', toScope()),
  installReferenceConverter(),
]);

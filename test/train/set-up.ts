// Installs ahead of time what the tests in this folder would otherwise install as they run.
import { toScope } from '../../src/core/scope.js';
import { trainerPython } from '../../src/lab/train/trainer.js';

await trainerPython({ gpus: 1 }, toScope());

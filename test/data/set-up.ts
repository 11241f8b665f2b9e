// Installs ahead of time what the tests in this folder would otherwise install as they run.

import { toScope } from '../../src/core/scope.js';
import { enginePython } from '../../src/lab/benchmarks/alfworld/engine.js';

await enginePython(toScope());

// Installs ahead of time what the tests in this folder would otherwise install as they run.
import { enginePython } from '../../src/benchmarks/alfworld/engine.js';
import { toScope } from '../../src/core/scope.js';

await enginePython(toScope());

import { runInNewContext } from 'node:vm';
import { messageOf } from '../../core/errors.js';
import { timerMs } from '../../core/timer.js';
import { interpreter } from './interpreter.js';
import { limits, type Sandbox, stoppedAt } from './sandbox.js';

/** QuickJS, compiled to WebAssembly. Beyond the language it has `console` and `require('node:assert')`. */
export const javascript: Sandbox = interpreter({
  script: 'javascript.js',
  packages: {
    'quickjs-emscripten-core': ['@jitl/quickjs-ffi-types'],
    '@jitl/quickjs-wasmfile-release-sync': ['@jitl/quickjs-ffi-types'],
  },
});

/** Types are removed, not checked. */
export const typescript: Sandbox = async (program, options) => {
  const { transform } = await import('sucrase');
  const strip = (): string =>
    transform(program, { transforms: ['typescript'], disableESTransforms: true }).code;
  let plain: string;
  try {
    // Parsing can double in time with each level of nesting. Only `vm` can stop code that never yields.
    plain = runInNewContext(
      'strip()',
      { strip },
      { timeout: timerMs(Math.ceil(1000 * (options?.seconds ?? limits.seconds))) },
    );
  } catch (error) {
    if (Object(error).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return stoppedAt('time');
    return { ending: 'error', output: '', error: `SyntaxError: ${messageOf(error)}` };
  }
  return javascript(plain, options);
};

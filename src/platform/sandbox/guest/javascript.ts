import variant from '@jitl/quickjs-wasmfile-release-sync';
import { newQuickJSWASMModuleFromVariant, type QuickJSSyncVariant } from 'quickjs-emscripten-core';
import { prelude } from './prelude.js';
import { serve } from './serve.js';

serve({
  outOfMemory: /^InternalError: (out of memory|string too long)|^null$/,

  async open(print) {
    const quickjs = await newQuickJSWASMModuleFromVariant(variant as unknown as QuickJSSyncVariant);
    // With a deeper stack, endless recursion would abort the module instead of throwing.
    const runtime = quickjs.newRuntime({ maxStackSizeBytes: 256 * 1024 });
    const context = runtime.newContext();
    const write = context.newFunction('write', (text) => print(Buffer.from(context.getString(text))));
    const installGlobals = context.evalCode(prelude).unwrap();
    context.callFunction(installGlobals, context.undefined, write).unwrap();

    return (program) => {
      try {
        const thrown = context.evalCode(program, 'program.js').error ?? runtime.executePendingJobs().error;
        if (!thrown) return undefined;
        const error = context.dump(thrown);
        return error?.message === undefined ? String(error) : `${error.name}: ${error.message}`;
      } catch (error) {
        return `It crashed the interpreter: ${error}`;
      }
    };
  },
});

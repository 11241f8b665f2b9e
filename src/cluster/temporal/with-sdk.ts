import { messageOf, UnrepeatError } from '../../core/errors.js';

const packages = ['activity', 'client', 'worker', 'workflow'].map((name) => `@temporalio/${name}`);

/** For importing a file that needs Temporal's SDK, which is an optional install. */
export async function withSdk<Module>(load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (cause) {
    if (Object(cause).code !== 'ERR_MODULE_NOT_FOUND' || !messageOf(cause).includes('@temporalio/'))
      throw cause;
    throw new UnrepeatError(
      `--temporal needs Temporal's SDK, which is not installed. Add it beside unrepeat: npm install ${packages.join(' ')}`,
      { cause },
    );
  }
}

/** With these, a child refuses to run a file, or waits for a debugger. */
const unfit = /^--(?:input-type|inspect-brk|inspect-wait)\b/;

/** The engine tries its binary in a child process, which it gives this process's flags. */
export async function whileForkable<T>(start: () => Promise<T>): Promise<T> {
  const flags = process.execArgv;
  process.execArgv = flags.filter((flag, at) => !unfit.test(flag) && flags[at - 1] !== '--input-type');
  try {
    return await start();
  } finally {
    process.execArgv = flags;
  }
}

/** One long run can show thousands of types, which then follow each other and need the same work. */
export function lastResult<Input, Result>(
  work: (input: Input) => Promise<Result>,
): (input: Input) => Promise<Result> {
  let last: { key: string; result: Result } | undefined;
  return async (input) => {
    const key = JSON.stringify(input);
    if (last?.key === key) return last.result;
    const result = await work(input);
    last = { key, result };
    return result;
  };
}

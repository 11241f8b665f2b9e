import { writeFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { messageOf, UsageError } from '../core/errors.js';
import type { Emit } from '../core/events.js';
import type { CompareReport } from '../lab/compare/report.js';
import { compareCsv } from './views/compare/csv.js';
import { compareMarkdown } from './views/compare/index.js';
import { checkWritable } from './writable.js';

const formats = new Map<string, (report: CompareReport) => string>([
  ['.json', (report) => `${JSON.stringify(report, null, 2)}\n`],
  ['.csv', compareCsv],
  ['.md', compareMarkdown],
  ['.markdown', compareMarkdown],
]);

/** Checks the files before the job spends anything. The function that it gives says whether all were written. */
export async function resultFiles(
  files: readonly string[],
  tasks: string,
): Promise<(report: CompareReport, emit: Emit) => Promise<boolean>> {
  const targets = files.map((file) => {
    const format = formats.get(extname(file).toLowerCase());
    if (format) return { file, format };
    throw new UsageError(`--out ${file} has no known file extension. End it in .json, .csv or .md.`);
  });
  for (const file of files) await checkWritable(file, { path: tasks, name: 'the tasks' });

  return async (report, emit) => {
    let complete = true;
    for (const { file, format } of targets) {
      await writeFile(file, format(report)).catch((error) => {
        complete = false;
        emit({ type: 'warning', message: `Could not write ${file}: ${messageOf(error)}` });
      });
    }
    return complete;
  };
}

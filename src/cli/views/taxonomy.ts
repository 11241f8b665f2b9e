import type { ShownType } from '../../browse/show.js';
import type { FailureType } from '../../core/taxonomy.js';
import { clipped } from '../../core/text.js';
import type { Change, TaxonomyList } from '../../learn/taxonomy/list.js';
import { lessonEntry } from './lesson.js';
import { type Page, paragraphs } from './page.js';
import { creditOf, runName, shortId } from './runs.js';
import { counted, listed, table } from './text.js';
import { trendsView } from './trends.js';

export function taxonomyView(
  { version, types, failures, unexplained, trends }: TaxonomyList,
  { width }: Page,
): string {
  if (types.length === 0)
    return 'No failure types yet. `unrepeat learn PATH` finds them, and `unrepeat taxonomy import FILE` adds your own.';
  const room = Math.max(20, width - 21 - Math.max(...types.map(({ id }) => id.length)));
  const rows = types.map(({ id, name, count, suspected, tasks, pinned, author = 'code' }) => {
    const mark = pinned ? ' (pinned)' : '';
    return [
      id,
      `${count + suspected}`.padStart(4),
      `${tasks}`.padStart(5),
      clipped(name, room - mark.length) + mark,
      author,
    ];
  });
  const rest =
    failures > 0 ? ` They cover ${failures - unexplained} of ${counted(failures, 'failure')}.` : '';
  const sections = [[`Version ${version}: ${counted(types.length, 'type')}.${rest}`]];
  const changes = trendsView(
    trends,
    types.filter(({ tasks, pinned }) => tasks > 0 || pinned),
    width,
  );
  const list = table([['id', 'runs', 'tasks', 'name', 'from'], ...rows]);
  return [paragraphs(sections, width), list, paragraphs(changes, width)].filter(Boolean).join('\n\n');
}

export function typeView(type: ShownType, { width }: Page): string {
  const { id, name, definition, examples, lessons } = type;
  const cited = examples.map(
    (run) => `  ${shortId(run.trajectory)}  ${runName(run)} step ${run.step}: ${clipped(run.reason, 400)}`,
  );
  const sections = [
    [`${name} (${id}${type.pinned ? ', pinned' : ''})`, ...(definition ? [definition] : [])],
    typeFacts(type),
    cited.length > 0 ? ['Examples', ...cited] : [],
    lessons.length > 0 ? ['Lessons', ...lessons.flatMap((lesson) => lessonEntry(lesson, '  '))] : [],
  ];
  return paragraphs(sections, width);
}

function typeFacts(type: ShownType): string[] {
  const { blame, count, suspected, decisive, tasks, labels, merged, parts, split } = type;
  const names = (title: string, all: readonly string[] = []): string | false =>
    all.length > 0 && `${title}: ${listed(all)}.`;
  const authors = (['code', 'model', 'person'] as const).flatMap((author) =>
    labels[author] > 0 ? `${labels[author]} ${creditOf({ author })}` : [],
  );
  return [
    `${counted(count, 'failed run')}${suspected > 0 ? ` and ${suspected} with no verdict` : ''}, in ${counted(tasks, 'task')}.${count > 0 ? ` The first fault in ${decisive}.` : ''}`,
    names('Labelled', [
      ...authors,
      ...(labels.carried > 0 ? [`${labels.carried} carried over from similar runs`] : []),
    ]),
    blame && `The ${blame} is at fault, not the agent.`,
    names('Formerly', type.formerNames),
    names(
      'Merged into it',
      merged.map((one) => one.name),
    ),
    names(
      'Split from it',
      parts.map((one) => one.name),
    ),
    split && `Split from ${split.from}: it takes the runs that have "${split.phrases.join('" or "')}".`,
  ].filter((fact) => typeof fact === 'string');
}

const mostLines = 10;

/** `learn` saves its types batch by batch, so versions that follow each other in one run of it are shown as one. */
export function historyView(changes: readonly Change[], { width }: Page): string {
  const runs: Change[][] = [];
  for (const change of changes) {
    const last = runs.at(-1)?.at(-1);
    const isSameRun =
      change.action === 'learn' &&
      last?.action === 'learn' &&
      Date.parse(change.at) - Date.parse(last.at) < 600_000;
    if (isSameRun) runs.at(-1)?.push(change);
    else runs.push([change]);
  }
  const sections = runs.map((run) => {
    const { version, at, action } = run.at(-1) as Change;
    const lines = run.flatMap(changeLines);
    return [
      `Version ${run.length > 1 ? `${run[0]?.version} to ` : ''}${version}, ${at.slice(0, 16).replace('T', ' ')} UTC: ${action}`,
      ...lines.slice(0, mostLines).map((line) => `  ${line}`),
      ...(lines.length > mostLines ? [`  and ${lines.length - mostLines} more`] : []),
    ];
  });
  return paragraphs(sections, width);
}

function changeLines({ types, before }: Change): string[] {
  const earlier = new Map(before.map((type) => [type.id, type]));
  return types.map(
    (type) => `${type.id}: ${differences(type, earlier.get(type.id)).join(', ') || 'updated'}`,
  );
}

function differences(now: FailureType, was?: FailureType): string[] {
  const found = [
    !was && `added "${now.name}"${now.split ? `, split from ${now.split.from}` : ''}`,
    was && now.name !== was.name && `renamed from "${was.name}" to "${now.name}"`,
    was && now.definition !== was.definition && 'redefined',
    now.mergedInto !== was?.mergedInto &&
      (now.mergedInto ? `merged into ${now.mergedInto}` : 'no longer merged'),
    now.pinned !== was?.pinned && (now.pinned ? 'pinned' : 'unpinned'),
  ];
  return found.filter((text) => typeof text === 'string');
}

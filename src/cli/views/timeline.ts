import type { Proportion } from '../../platform/statistics/fisher.js';
import type { Timeline, TypeTimeline } from '../../prove/live/timeline.js';
import { type Page, paragraphs } from './page.js';
import { counted, percent, table } from './text.js';

const bars = '▁▂▃▄▅▆▇█';
const mostTypes = 12;

const time = (at: string): string => at.slice(0, 16).replace('T', ' ');

const part = ({ hits, total }: Proportion): string => `${hits} of ${total}`;

export function timelineView(timeline: Timeline, page: Page): string {
  const { unread } = timeline;
  const note = `\n\nLeft out until \`unrepeat learn\` has read them: the latest ${counted(unread, 'run')}.`;
  return chart(timeline, page) + (unread > 0 ? note : '');
}

/** With one type, a row for each period. Otherwise a line of bars for each type. */
function chart({ periods, types }: Timeline, { width }: Page): string {
  const first = periods[0];
  const last = periods.at(-1);
  const only = types.length === 1 ? types[0] : undefined;
  if (!first || !last || types.length === 0)
    return 'No run has such a failure. `unrepeat learn` finds the types.';
  if (first === last && !only)
    return paragraphs(
      [
        [
          'The runs are too few, or too close in time, to show a trend. A run with no timestamp counts from when it was imported.',
        ],
      ],
      width,
    );
  const title = `Share of runs with each type, in ${counted(periods.length, 'period')} from ${time(first.from)} to ${time(last.to)} UTC. A run with no timestamp counts from when it was imported.`;
  if (only) {
    const rows = periods.map(({ from, runs }, at) => {
      const rate = only.rates[at] ?? 0;
      const bar = '█'.repeat(Math.ceil((30 * rate) / Math.max(...only.rates)));
      return [time(from), `${only.counts[at]} of ${runs}`, percent(rate), bar];
    });
    return `${paragraphs([[title], [`${only.name} (${only.id})`, ...notes(only)]], width)}\n\n${table(rows)}`;
  }
  const entries = types.slice(0, mostTypes).map((type) => {
    const { rates, events } = type;
    const line = periods.map(({ to }, at) => {
      const rate = rates[at] ?? 0;
      const wentLive = events.some(
        (one) => one.event === 'live' && one.at > (periods[at - 1]?.to ?? '') && one.at <= to,
      );
      return (
        (wentLive ? '|' : '') +
        (rate === 0 ? '·' : bars[Math.ceil((bars.length * rate) / Math.max(...rates)) - 1])
      );
    });
    const ends = `first ${percent(rates[0] ?? 0)}, at most ${percent(Math.max(...rates))}, last ${percent(rates.at(-1) ?? 0)}`;
    return [`${type.name} (${type.id})`, `  ${line.join('')}  ${ends}`, ...notes(type)];
  });
  const rest = types.length > mostTypes ? [`and ${types.length - mostTypes} more, which --json lists`] : [];
  return paragraphs([[`${title} A | marks where a lesson went live.`], ...entries, rest], width);
}

function notes({ back, events }: TypeTimeline): string[] {
  return [
    ...(back
      ? [
          `  BACK since ${time(back.since)}: in ${part(back.now)} tasks. It had fallen from ${part(back.before)} to ${part(back.quiet)}.`,
        ]
      : []),
    ...events.map(
      ({ lesson, event, at }) =>
        `  ${time(at)}  lesson ${lesson} ${event === 'live' ? 'went live' : 'was withdrawn'}`,
    ),
  ];
}

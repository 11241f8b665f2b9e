import { clipped } from '../../core/text.js';
import type { CommonText } from '../common-text/index.js';
import { split } from '../common-text/split.js';
import { leftOut, type Token } from '../common-text/token.js';
import { commonWording } from '../common-text/wording.js';
import type { FindingType } from '../examine/detector.js';

/** The type with only common text of the runs in its name and definition. */
export function withCommonName({ error, ...type }: FindingType, common: CommonText): FindingType {
  const excerpts = [type.tool ?? '', type.argument ?? '', ...(type.excerpts ?? [])];
  const hidden = new Set(excerpts.flatMap((text) => common.privateIn(text)).map(({ key }) => key));
  // A user's own detector does not say which of its words came from a run, so its numbers and addresses go.
  const isHidden = ({ key, kind, text }: Token): boolean =>
    hidden.has(key) || (kind === 'identifier' && common.privateIn(text).length > 0);
  const cleaned = (text: string): string => leftOut(text, split(text).filter(isHidden));
  const [name, definition] = [cleaned(type.name), cleaned(type.definition)];
  // What tells it from the other types of its kind is gone, so the end of its id stands in.
  const numbered = `${name} (${type.id.slice(-6)})`;
  if (error === undefined) return { ...type, name: name === type.name ? name : numbered, definition };

  const words = commonWording(error, common.privateIn(error));
  if (!words) return { ...type, name: numbered, definition };
  const tool = cleaned(type.tool ?? '');
  return {
    ...type,
    name: `${tool} rejected: ${clipped(words, 90)}`,
    definition: `${tool} answered with the error "${words}".`,
  };
}

import { type Detector, findingType } from '../detector.js';

const type = findingType({
  kind: 'wall',
  name: 'A site shut the agent out',
  definition: 'A page asked for proof of being human, and the agent never got past it.',
  blame: 'environment',
});

const challenge =
  /\b(?:verify(?:ing)? (?:that )?you are (?:a )?human|checking your browser|(?:solve|complete) the captcha|are you a robot|unusual traffic from your)\b/i;

/** A challenge to robots. The agent got past it if the last page from the same source is a real one. */
export const wall: Detector = function* ({ steps }) {
  const sourceOf = (step: (typeof steps)[number]): string | undefined => step.result?.name ?? step.speaker;
  const pages = steps.filter((step) => step.role !== 'user' && sourceOf(step));
  const isWall = (text = ''): boolean =>
    !text.startsWith('{') && !text.startsWith('[{') && challenge.test(text);
  const first = pages.find(({ text }) => isWall(text));
  if (!first) return;
  const last = pages.findLast((page) => sourceOf(page) === sourceOf(first));
  const reason = `The page says "${challenge.exec(first.text)?.[0]}".`;
  yield { type, step: first.index, reason, recovered: !isWall(last?.text) };
};

import { existsSync } from 'node:fs';
// From 1.65, Playwright opens each context with `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 lacks.
import { firefox } from 'playwright-for-firefox';

/** A stock Firefox, driven over WebDriver BiDi. */
export function launchFirefox() {
  const executablePath = process.env.FIREFOX ?? '/usr/bin/firefox-esr';
  if (!existsSync(executablePath))
    throw new Error(
      `There is no Firefox at ${executablePath}. Run \`apt-get install firefox-esr\`, or set FIREFOX.`,
    );
  return firefox.launch({ channel: 'moz-firefox', executablePath });
}

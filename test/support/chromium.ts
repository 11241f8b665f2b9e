import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';

export function launchChromium() {
  const executablePath = process.env.CHROMIUM ?? '/usr/bin/chromium';
  if (!existsSync(executablePath))
    throw new Error(
      `There is no Chromium at ${executablePath}. Run \`apt-get install chromium\`, or set CHROMIUM.`,
    );
  return chromium.launch({ executablePath });
}

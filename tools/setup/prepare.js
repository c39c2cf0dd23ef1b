// npm runs this when it packs the package or installs it from git, and also after installing in a checkout.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const command = process.env.npm_command;
const isPacking = command === 'pack' || command === 'publish';
// `npm ci` is followed by a build of its own, and an install from git comes here twice.
const isNeeded = isPacking || (command !== 'ci' && !existsSync('dist/site/embed.js'));

if (isNeeded) {
  // The build's tools belong in this folder, whatever the outer npm was told.
  const outerOnly = /^npm_config_(global|location|prefix|omit|dry_run|json|pack_destination)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !outerOnly.test(name)));
  const script = existsSync('node_modules/vite') ? 'compile' : 'build';
  // Standard output is left to `npm pack`, which names its file there.
  const { status } = spawnSync(`npm run -s ${script}`, { shell: true, stdio: ['ignore', 2, 2], env });
  process.exit(status ?? 1);
}

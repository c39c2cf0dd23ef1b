// `embed.js`, beside the site's pages. It works as a classic script and as a module.
import { defineKubariumCluster } from './element.ts';

// A module has no `currentScript`, and a classic script cannot mention `import.meta`. A stack names the file in both.
const ownAddress =
  (document.currentScript as HTMLScriptElement | null)?.src ||
  /https?:\/\/\S+?(?=:\d+:\d+)/.exec(new Error().stack ?? '')?.[0];

defineKubariumCluster({ site: ownAddress && new URL('.', ownAddress).href });

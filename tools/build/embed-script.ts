import { build, type Plugin, type Rolldown } from 'vite';

/** Adds `embed.js` to the site. It is built apart, since it has a fixed name, shares no chunk and is no module. */
export function embedScript(): Plugin {
  return {
    name: 'kubarium:embed-script',
    apply: 'build',
    async generateBundle() {
      const [{ output }] = (await build({
        configFile: false,
        logLevel: 'warn',
        publicDir: false,
        build: {
          write: false,
          target: 'es2022',
          lib: { entry: 'src/embed/script.ts', formats: ['iife'], name: 'kubarium' },
        },
      })) as Rolldown.RolldownOutput[];
      this.emitFile({ type: 'asset', fileName: 'embed.js', source: output[0].code });
    },
  };
}

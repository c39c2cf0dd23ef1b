/** Each of these may import only from those before it. */
const LAYERS = [
  'kube/',
  'builders/',
  'render/',
  'engine/',
  'operators/',
  'kubectl/',
  'insight/',
  'scenario/',
  'cluster\\.ts',
  'index\\.ts',
  'workers/',
  'app/',
  'embed/',
  'cli/',
];
const ENGINE_LAYERS = ['runtime', 'api', 'admission', 'scheduler', 'controllers'].map((name) => `engine/${name}/`);
const anyOf = (layers) => `^src/(${layers.join('|')})`;

const inOrder = (layers) =>
  layers.slice(0, -1).map((layer, i) => ({
    name: 'import-order',
    severity: 'error',
    from: { path: anyOf([layer]) },
    to: { path: anyOf(layers.slice(i + 1)) },
  }));

export default {
  forbidden: [
    ...inOrder(LAYERS),
    ...inOrder(ENGINE_LAYERS),
    {
      name: 'simulation-knows-no-host',
      severity: 'error',
      from: { path: anyOf(LAYERS.slice(0, LAYERS.indexOf('workers/'))) },
      to: { path: '^(node:|fs$|path$|os$|crypto$|zlib$|node_modules/(react|react-dom|zustand|comlink)/)' },
    },
  ],
  options: {
    exclude: '\\.test\\.tsx?$|/testing\\.ts$',
    doNotFollow: 'node_modules',
    tsPreCompilationDeps: true,
  },
};

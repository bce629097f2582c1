/** What lies under `src/`, lowest first. A part imports only from those before it. docs/architecture.md lists the same. */
export const ORDER = [
  'input',
  'storage',
  'patterns',
  'shell',
  'actions',
  'grading',
  'routing',
  'policy',
  'planning',
  'compose.ts',
  'plan.ts',
  'gates',
  'catches',
  'invariants',
  'loading',
  'scan',
  'recovery',
  'guard',
  'transcripts',
  'hosts',
  'emitting',
  'verify-tiers.ts',
  'gateway',
  'audit',
  'replay',
  'run',
  'report',
  'cli',
  'index.ts',
];

const PURE = [
  '^src/(compose|plan|verify-tiers|tiers|problems|json|json-fields|format|remember|statistics)\\.ts$',
  '^src/(patterns|shell|actions|grading|planning|gates|catches|invariants|routing)/',
  '^src/(audit|guard|recovery|replay)/[^/]+$',
  '^src/(policy/(policy|graph|references|layout)|input/(nearest|validate)|emitting/(emit|freshness))\\.ts$',
];

const partsIn = (names) => `^src/(${names.join('|')})(/|$)`;

const ONE_WAY = [
  {
    name: 'shared-helpers-import-no-part',
    from: { path: '^src/[^/]+$', pathNot: partsIn(ORDER) },
    to: { path: partsIn(ORDER) },
  },
  {
    name: 'every-folder-is-in-the-order',
    from: { path: '^src/.+/', pathNot: partsIn([...ORDER, 'generated']) },
    to: {},
  },
  ...ORDER.slice(0, -1).map((part, index) => ({
    name: `${part}-imports-only-earlier-parts`,
    // A schema is loaded by the build alone, and some list the hosts.
    from: { path: partsIn([part]), pathNot: '\\.schema\\.ts$' },
    to: { path: partsIn(ORDER.slice(index + 1)) },
  })),
];

export default {
  forbidden: [
    {
      name: 'decisions-are-pure',
      comment: 'Decisions are functions of values. Files, clocks, processes and sockets stay at the edge.',
      from: { path: PURE, pathNot: '(\\.schema|/index)\\.ts$' },
      to: { path: '^src/(storage|cli|gateway|run)/|^(fs|path|os|child_process|http|net|crypto)(/|$)', reachable: true },
    },
    ...ONE_WAY,
    {
      name: 'schemas-are-build-time-only',
      comment: 'typebox is slow to load. Import a schema for its types, and its validator from src/generated.',
      from: { pathNot: '\\.schema\\.ts$' },
      to: { path: '\\.schema\\.ts$|^src/input/schema-parts\\.ts$' },
    },
    {
      name: 'gateway-libraries-stay-in-the-gateway',
      from: { pathNot: '^src/(gateway/|storage/(redis-|memory-state))' },
      to: { path: 'node_modules/(undici|pino|prom-client|ioredis|rate-limiter-flexible)/' },
    },
    // A host loads its parts on demand, and a part may use the list of hosts.
    { name: 'no-cycles', from: {}, to: { circular: true, viaOnly: { dependencyTypesNot: ['dynamic-import'] } } },
    { name: 'no-unresolved', from: {}, to: { couldNotResolve: true } },
  ].map((rule) => ({ severity: 'error', ...rule })),
  options: {
    // Imports of types vanish in the build, so the rules look at what is left.
    tsPreCompilationDeps: false,
    tsConfig: { fileName: 'tsconfig.json' },
    doNotFollow: { path: 'node_modules|^src/generated/' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};

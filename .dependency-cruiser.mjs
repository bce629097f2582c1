const PURE = [
  '^src/(compose|verify-tiers|emit|tiers|problems|json|format|statistics)\\.ts$',
  '^src/(grading|planning|invariants|routing)/',
  '^src/(audit|guard|recovery)/[^/]+$',
  '^src/policy/(policy|graph|references|layout|nearest|validate)\\.ts$',
];

export default {
  forbidden: [
    {
      name: 'decisions-are-pure',
      comment: 'Decisions are functions of values. Files, clocks, processes and sockets stay at the edge.',
      from: { path: PURE, pathNot: '(\\.schema|/index)\\.ts$' },
      to: { path: '^src/(storage|cli|gateway|run)/|^(fs|path|os|child_process|http|net|crypto)(/|$)', reachable: true },
    },
    {
      name: 'nothing-imports-the-cli',
      from: { pathNot: '^src/cli/' },
      to: { path: '^src/cli/' },
    },
    {
      name: 'schemas-are-build-time-only',
      comment: 'typebox is slow to load. Import a schema for its types, and its validator from src/generated.',
      from: { pathNot: '\\.schema\\.ts$' },
      to: { path: '\\.schema\\.ts$|^src/policy/fields\\.ts$' },
    },
    {
      name: 'gateway-libraries-stay-in-the-gateway',
      from: { pathNot: '^src/(gateway/|storage/(redis-|memory-state))' },
      to: { path: 'node_modules/(undici|pino|prom-client|ioredis|rate-limiter-flexible)/' },
    },
    { name: 'no-cycles', from: {}, to: { circular: true } },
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

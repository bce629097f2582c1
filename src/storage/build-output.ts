/**
 * Ignored files that a build or an install makes again, in the syntax of .gitignore. The policy's `harmless.paths` says
 * what may be deleted freely, ignored or not. This says what is not worth a copy, so it leaves out names such as `tmp`.
 */
const BUILD_OUTPUT = `node_modules bower_components dist/ build/ out/ target/ obj/ coverage/ htmlcov/ _build/ Pods/
  DerivedData/ cmake-build-*/ .venv/ venv/ .tox/ .nox/ __pycache__/ *.egg-info/ .*_cache/ .cache/ .*-cache/ .next/ .nuxt/
  .output/ .svelte-kit/ .turbo/ .vite/ .astro/ .angular/ .expo/ .docusaurus/ storybook-static/ playwright-report/ cdk.out/
  .gradle/ .dart_tool/ .terraform/ .pnpm-store/ .nyc_output/ **/vendor/bundle/
  **/bin/Debug/ **/bin/Release/ **/.tiergate/state/local/ *.pyc *.o *.class *.tsbuildinfo *.log .eslintcache .coverage
  .DS_Store`.split(/\s+/);

/** The options with which `git ls-files --others` lists untracked and ignored files, but for those. */
export const WITHOUT_BUILD_OUTPUT = BUILD_OUTPUT.map((pattern) => `--exclude=${pattern}`);

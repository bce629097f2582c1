import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { toJson } from '../../json.js';
import { readEvidence } from '../../loading/evidence-file.js';
import { seenFrom } from '../../loading/files.js';
import { loadUncheckedPolicy } from '../../loading/load.js';
import { InputError } from '../../problems.js';
import { renderGithub } from '../../report/github.js';
import { renderSarif } from '../../report/sarif.js';
import { renderVerification } from '../../report/verification.js';
import { findWorkspace, type Workspace } from '../../storage/workspace.js';
import { updateState } from '../../storage/write.js';
import { compareWithBase, type Verification } from '../../verify-tiers.js';
import { EXIT, printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';
import { verifyWorkspace } from '../verify-workspace.js';

const REPORT_FILE = 'state/verify-tiers-report.json';
const RENDERERS = { text: renderVerification, json: toJson, github: renderGithub, sarif: renderSarif };

interface VerifyTiersOptions extends ReportOptions {
  base?: string;
  format: keyof typeof RENDERERS;
}

async function verify(workspace: Workspace, base: string | undefined): Promise<Verification> {
  const source = { ...loadUncheckedPolicy(workspace), evidence: readEvidence(workspace.root) };
  const baseSource =
    base === undefined ? undefined : (await import('../../loading/at-ref.js')).loadPolicyAt(base, workspace);
  const verification = await verifyWorkspace(source, workspace);
  // The comparison depends on the ref, so it stays out of the committed report.
  if (workspace.root !== undefined) updateState(workspace.root, REPORT_FILE, toJson(verification));
  return baseSource ? compareWithBase(verification, source, baseSource) : verification;
}

/** So that CI also annotates a file that does not load. */
function asVerification({ problems }: InputError): Verification {
  const findings = problems.map(({ file = '.', remedy = 'Mend this, then verify again.', ...problem }) => ({
    check: 'input',
    file,
    ...problem,
    remedy,
  }));
  const checks = [{ id: 'input', claim: 'the input can be read', status: 'failed', examined: 0 } as const];
  return { version: 1, ok: false, checks, findings };
}

async function run(options: VerifyTiersOptions): Promise<void> {
  const workspace = findWorkspace(options);
  const format = options.json ? 'json' : options.format;
  // Code hosts resolve a path from the top of the repository, and a person from where they stand.
  const reader = format === 'github' || format === 'sarif' ? workspace.project : resolve();
  const print = (verification: Verification, from: string | undefined): void => {
    const findings = verification.findings.map((finding) => seenFrom(reader, from, finding));
    printResult({ ...verification, findings }, {}, RENDERERS[format]);
  };
  try {
    const verification = await verify(workspace, options.base);
    if (!verification.ok) process.exitCode = EXIT.findings;
    print(verification, workspace.root);
  } catch (error) {
    if (error instanceof InputError && format !== 'text') print(asVerification(error), resolve());
    throw error;
  }
}

export function define(command: Command): void {
  withRootAndJson(command)
    .option('--base <ref>', 'also compare with the policy at a git ref, and fail if a safeguard was weakened')
    .addOption(
      new Option('--format <format>', 'how to print the result').choices(Object.keys(RENDERERS)).default('text'),
    )
    .action(run);
  withExamples(command, 'verify-tiers', 'verify-tiers --base origin/main --format github');
}

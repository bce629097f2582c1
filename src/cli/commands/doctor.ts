import { Argument, type Command } from 'commander';
import { loadSetting } from '../../guard/session/session.js';
import { type Checkup, checkHost } from '../../hosts/install/doctor.js';
import { siteOf } from '../../hosts/install/site.js';
import { HOSTS, hostIds, hostNamed } from '../../hosts/registry.js';
import { colour } from '../../report/colour.js';
import { renderTable } from '../../report/table.js';
import { type InstallOptions, withProfileAndJson } from '../installing.js';
import { EXIT, printResult, withExamples } from '../io.js';

interface Diagnosis {
  ok: boolean;
  policy: { ok: boolean; detail: string };
  hosts: Checkup[];
}

function notesOn({ unknown, lastHeard, borrowers, gears }: Checkup): string[] {
  // The Swedish form is year first, in local time.
  const local = (time: string): string => new Date(time).toLocaleString('sv');
  return [
    ...(unknown ? [colour.yellow(`not checked: ${unknown}`)] : []),
    lastHeard ? `last heard from it here: ${local(lastHeard)}` : 'not yet heard from it here',
    ...Object.entries(borrowers).map(
      ([host, time]) => `last heard from ${host}, which also runs these hooks: ${local(time)}`,
    ),
    ...(gears ? [`gears: ${gears}`] : []),
  ];
}

function render({ policy, hosts }: Diagnosis, wanted = 'HOST'): string {
  const mark = (ok: boolean): string => (ok ? colour.green('ok') : colour.red('FAIL'));
  const rows = hosts.flatMap((checkup) => [
    [mark(checkup.ok), checkup.scope === 'user' ? `${checkup.host} (user)` : checkup.host, checkup.detail],
    ...notesOn(checkup).map((note) => ['', '', note]),
  ]);
  const none = [mark(false), 'guard', `not installed; run "tiergate install ${wanted}"`];
  return renderTable([[mark(policy.ok), 'policy', policy.detail], ...(rows.length > 0 ? rows : [none])]);
}

async function doctor(only: string | undefined, options: InstallOptions): Promise<void> {
  const site = siteOf(options);
  const { policy, broken } = await loadSetting(site.workspace);
  const hosts: Checkup[] = [];
  for (const host of only ? [hostNamed(only)] : HOSTS) hosts.push(...(await checkHost(host, site, policy)));
  const ok = !broken && hosts.length > 0 && hosts.every((each) => each.ok);
  const detail = broken ?? site.workspace.root ?? 'built in';
  printResult({ ok, policy: { ok: !broken, detail }, hosts }, options, (diagnosis) => render(diagnosis, only));
  if (!ok) process.exitCode = EXIT.findings;
}

export function define(command: Command): void {
  withProfileAndJson(command)
    .addArgument(new Argument('[host]', 'default: every host that has the guard').choices(hostIds()))
    .action(doctor);
  withExamples(command, 'doctor');
}

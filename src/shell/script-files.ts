import { inFolder } from './paths.js';
import type { ProjectFiles, TaskBody } from './scripts.js';
import { operandsOf } from './words.js';
import { isShell } from './wrappers.js';

const LONGEST_SCRIPT = 64 * 1024;
/** Such a script sets up and tears down its own databases and containers. */
const CHECKS_OR_BUILDS = /(?<![a-z])(tests?|e2e|smoke|ci|check|lint|bench|build)(?![a-z])/i;
/** Which of its commands such a script runs depends on what it is given or asked. */
const CHOOSES = /\$\{?[1-9@*#]|\b(getopts|esac)\b/;

/** The shell script that a command runs from a file, if all of it is likely to run. Others are known by name alone. */
export function scriptFileOf(argv: readonly string[], folder: string, files: ProjectFiles): TaskBody[] {
  const name = (isShell(argv) ? operandsOf(argv.slice(1))[0] : argv[0]) ?? '';
  if (!name.endsWith('.sh') || CHECKS_OR_BUILDS.test(name.slice(name.lastIndexOf('/') + 1))) return [];
  const line = files.read(inFolder(folder, name))?.replaceAll('\r\n', '\n');
  return line && line.length <= LONGEST_SCRIPT && !CHOOSES.test(line) ? [{ name, line, folder }] : [];
}

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import ts from 'typescript';

const ENTRY = resolve('src/index.ts');
const OUT = 'dist/types';

const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, '.');
const program = ts.createProgram([ENTRY], { ...options, declaration: true, emitDeclarationOnly: true });
const checker = program.getTypeChecker();

/** A schema's types written out in full, so that users need not install typebox, nor wait for it to be checked. */
function plainTypesOf(file: ts.SourceFile): string {
  const flags = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.InTypeAlias;
  const spell = ({ name }: ts.TypeAliasDeclaration): string =>
    `export type ${name.text} = ${checker.typeToString(checker.getDeclaredTypeOfSymbol(symbolOf(name)), file, flags)};\n`;
  return file.statements.filter(ts.isTypeAliasDeclaration).map(spell).join('');
}

function symbolOf(name: ts.Identifier): ts.Symbol {
  return checker.getSymbolAtLocation(name) as ts.Symbol;
}

function declarationsOf(file: ts.SourceFile): string {
  let declarations = '';
  const { diagnostics } = program.emit(file, (_, text) => {
    declarations = text;
  });
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  return declarations;
}

rmSync(OUT, { recursive: true, force: true });
// Only what the library's types reach is shipped.
const reached = new Set([ENTRY]);
for (const path of reached) {
  const file = program.getSourceFile(path) as ts.SourceFile;
  const text = path.endsWith('.schema.ts') ? plainTypesOf(file) : declarationsOf(file);
  const target = join(OUT, relative('src', path)).replace(/\.ts$/, '.d.ts');
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, text);
  for (const { fileName } of ts.preProcessFile(text).importedFiles) {
    if (fileName.startsWith('.')) reached.add(resolve(dirname(path), fileName.replace(/\.js$/, '.ts')));
  }
}

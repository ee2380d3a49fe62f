import assert from 'node:assert/strict';
import { commands, debug, Position, window, workspace } from 'vscode';
import { inWorkspace, openFile, openUntitled, recordSession, writeFile } from './support.js';

const run = (...args: unknown[]) => recordSession(() => commands.executeCommand('klaim.run', ...args));
const launch = (fields: object) =>
  debug.startDebugging(workspace.workspaceFolders![0], {
    type: 'klaim',
    request: 'launch',
    name: 'Mine',
    ...fields,
  });

describe('running', () => {
  it('runs the active program without debugging, and shows its output', async () => {
    await openFile('hello.klaim', 'print("hello", 6 * 7)\n');
    const { output, launch, name } = await run();
    assert.match(output, /^hello 42$/m);
    assert.equal(launch.noDebug, true);
    assert.equal(name, 'hello.klaim');
  });

  it('runs a program that is not open', async () => {
    const { output } = await run(await writeFile('closed.klaim', 'print("from disk")\n'));
    assert.match(output, /^from disk$/m);
  });

  it('runs an untitled buffer, with its services found in the workspace', async () => {
    await writeFile('twice.mjs', 'export default ([n]) => [[2 * n]];\n');
    await openUntitled('newloc(s:service "./twice.mjs")\nout(21)@s\nin(!n)@s\nprint(n)\n');
    assert.match((await run()).output, /^42$/m);
  });

  it("leaves ${…} alone in a file's name", async () => {
    await openFile('${workspaceFolder} 100% 😀.klaim', 'print("found")\n');
    const { output, name } = await run();
    assert.match(output, /^found$/m);
    assert.equal(name, '${workspaceFolder} 100% 😀.klaim');
  });

  it("leaves ${…} alone in a buffer's text", async () => {
    await openUntitled('print("${workspaceFolder}")\n');
    assert.match((await run()).output, /^\$\{workspaceFolder\}$/m);
  });

  it('substitutes variables in a launch configuration, and asks for nothing that it gives', async () => {
    await writeFile('given.klaim', 'param greeting\non input names(name) { print(greeting, name) }\n');
    await writeFile('names.txt', 'Ada\n');
    const { output } = await recordSession(() =>
      launch({
        program: '${workspaceFolder}/given.klaim',
        set: { greeting: '${workspaceFolderBasename}' },
        input: 'names=names.txt',
      }),
    );
    assert.match(output, /^workspace Ada$/m);
  });

  it('jumps to the error of a program that has one, and starts nothing', async () => {
    const uri = await writeFile('broken.klaim', 'print(1)\n\nnowhere = \n');
    assert.equal(await commands.executeCommand('klaim.debug', uri), false);
    assert.equal(window.activeTextEditor?.document.uri.toString(), uri.toString());
    assert.equal(window.activeTextEditor.selection.active.line, 2);
  });

  it('runs what the editor shows, when saving before a launch is off', async () => {
    const settings = workspace.getConfiguration('debug', { languageId: 'klaim' });
    await settings.update('saveBeforeStart', 'none', true, true);
    const document = await openFile('dirty.klaim', 'print("saved")\n');
    await window.activeTextEditor!.edit((edit) => edit.insert(new Position(0, 7), 'un'));
    const { output } = await run();
    await settings.update('saveBeforeStart', undefined, true, true);
    assert.match(output, /^unsaved$/m);
    assert.ok(document.isDirty);
  });

  it('starts nothing for a program that does not exist', async () => {
    assert.equal(await launch({ program: inWorkspace('missing.klaim').fsPath }), false);
  });
});

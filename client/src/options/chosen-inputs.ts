import { commands, Disposable, Uri, workspace } from 'vscode';
import {
  CHOOSE_INPUT_COMMAND,
  type ChosenInput,
  type InputParams,
} from '../../../server/src/model/protocol.js';
import type { LanguageServer } from '../language-server.js';
import type { Questions } from '../launch/questions.js';
import { askForInput } from './input-prompts.js';
import { keyOf, partsOf, type Option } from './option.js';
import { effectiveFields, type ProgramOptions } from './program-options.js';

/** Tells the language server which file to take an input's columns from, and lets the user choose one as they type. */
export function registerChosenInputs(
  server: LanguageServer,
  options: ProgramOptions,
  questions: Questions,
): Disposable {
  const chosen = async ({ textDocument, input }: InputParams): Promise<ChosenInput | null> => {
    const program = Uri.parse(textDocument.uri);
    const needs = await server.needs(await workspace.openTextDocument(program));
    // The trigger may be too unfinished to count.
    const all = options.sourcesFor(program, { ...needs, inputs: [...needs.inputs, input] });
    // Someone else's launch.json must not have files read that the user has not chosen.
    const sources = workspace.isTrusted ? all : { ...all, launch: undefined };
    const option: Option = { kind: 'input', name: input };
    const files =
      sources.remembered[keyOf(option)] ??
      sources.launch?.values[keyOf(option)] ??
      questions.lastAnswer(program, option);
    const [file] = partsOf(files ?? '');
    const { inputFormat, encoding, decimal, columns } = effectiveFields(sources);
    return file ? { file, inputFormat, encoding, decimal, columns } : null;
  };
  const choose = async (params: InputParams): Promise<void> => {
    const program = Uri.parse(params.textDocument.uri);
    const files = await askForInput(program, params.input, undefined);
    if (files === undefined) return;
    await options.store.set(program, { kind: 'input', name: params.input }, files);
    await commands.executeCommand('editor.action.triggerSuggest');
  };
  return Disposable.from(
    server.onInputRequest(chosen),
    commands.registerCommand(CHOOSE_INPUT_COMMAND, choose),
  );
}

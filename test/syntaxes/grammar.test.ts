import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { describe, expect, test } from 'vitest';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';
import manifest from '../../package.json' with { type: 'json' };
import { RESERVED_WORDS } from '../../server/src/language/syntax/tokens.js';
import { FUNCTIONS } from '../../server/src/model/functions.js';

await oniguruma.loadWASM(
  readFileSync(createRequire(import.meta.url).resolve('vscode-oniguruma/release/onig.wasm')),
);
const { grammars } = manifest.contributes;
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scopeName) => {
    const path = grammars.find((grammar) => grammar.scopeName === scopeName)?.path;
    const emptyMarkdown = JSON.stringify({ scopeName, patterns: [] });
    return textmate.parseRawGrammar(path ? readFileSync(path, 'utf8') : emptyMarkdown, 'grammar.json');
  },
  getInjections: (host) =>
    grammars.filter(({ injectTo }) => injectTo?.includes(host)).map(({ scopeName }) => scopeName),
});

/** The innermost scope of each token with this text. */
async function scopesOf(word, source, scopeName = 'source.klaim') {
  const grammar = await registry.loadGrammar(scopeName);
  let state = textmate.INITIAL;
  return source.split('\n').flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens
      .filter(({ startIndex, endIndex }) => line.slice(startIndex, endIndex) === word)
      .map(({ scopes }) => scopes.at(-1).replace(/\.klaim$/, ''));
  });
}

const NAME = 'variable.other';
const OPERATION = 'keyword.other.operation';
const CONTROL = 'keyword.control';
const UPDATE = 'keyword.other.update';
const FORMAL = 'variable.other.formal';
const TRIGGER = 'keyword.control.trigger';
const LOCATION = 'entity.name.namespace';

describe('the grammar', () => {
  test.each([
    ['input1', 'input1 = 1', [NAME]],
    ['outer', 'outer = 1', [NAME]],
    ['inéz', 'inéz = 1', [NAME]],
    ['in\u0301', 'in\u0301 = 1', [NAME]],
    ['æin', 'æin = 1', [NAME]],
    ['køen', 'newloc(køen) out(1)@køen', [LOCATION, LOCATION]],
    ['self', 'out(self)@self', ['variable.language', 'variable.language']],
    ['in', 'for x in xs { in(x)@a }', ['keyword.control', OPERATION]],
    ['y', 'in(!y)@a print(x != y)', [FORMAL, NAME]],
    ['_', 'in(_)@a', ['variable.language']],
    ['sql', 'newloc(a:sql) sql = {a: sql}', ['support.type', NAME, NAME]],
    ['number', 'in(!n:number)@a number = c ? 1 : number', ['support.type', NAME, NAME]],
    ['number', 'on input(a, number:number) {}', ['variable.parameter', 'support.type']],
    ['as', 'on input("a" as as, as) { as = 1 }', [TRIGGER, 'variable.parameter', 'variable.parameter', NAME]],
    ['Price (EUR)', 'on input("Price (EUR)" as p:number) {}', ['string.quoted.double']],
    ['number', 'on input("Price (EUR)" as p:number) {}', ['support.type']],
    ['end', 'on end { end = 1 }', [TRIGGER, NAME]],
    ['upgrade', 'on upgrade { upgrade = 1 }', [TRIGGER, NAME]],
    ['every', 'on every(1s) { every = 1 }', [TRIGGER, NAME]],
    ['input', 'on input orders(a) { input = 1 }', [TRIGGER, NAME]],
    ['at', 'on input(a) at n { print(a) at = 1 }', [TRIGGER, NAME]],
    [
      'by',
      'on input(by) by by + by per by { by = 1 }',
      ['variable.parameter', TRIGGER, NAME, NAME, NAME, NAME],
    ],
    ['late', 'on input(a)\n  by t = f(a, late) late late {\nlate = 1', [NAME, TRIGGER, NAME, NAME]],
    ['per', 'on input(a) at per as e\n  per [a, per] { }', [NAME, TRIGGER, NAME]],
    ['after', 'on input after(a) after after { }', ['variable.other.input', TRIGGER, 'variable.other.input']],
    ['as', 'on input(a) by a\nout(1)@a as = 1', [NAME]],
    ['at', 'on every(at) at at { at = 1 }', [NAME, TRIGGER, NAME, NAME]],
    ['error', 'on error(error) { }', [TRIGGER, NAME]],
    [
      'time',
      'on input(time:time) by time(time) { }',
      ['variable.parameter', 'support.type', 'support.function', NAME],
    ],
    [
      'output',
      'newloc(output:output(output)) output = 1',
      [LOCATION, 'support.type', 'variable.other.property', NAME],
    ],
    ['??', 'x = a ?? b', ['keyword.operator']],
    ['d', 'x = 1d', ['keyword.other.unit']],
    ['from', 'in(!from, !to)@edges print(from)', [FORMAL, NAME]],
    ['from', 'update(k, !from from from to 1)@a', [FORMAL, UPDATE, NAME]],
    ['to', 'update(k, !to from to to to + 1)@a', [FORMAL, NAME, UPDATE, NAME]],
    [
      'to',
      'update(!n from max(to, (1)) + to to n, !m from not to to m)@a',
      [NAME, NAME, UPDATE, NAME, UPDATE],
    ],
    ['to', 'update(!n from ""\n  to n)@a', [UPDATE]],
    ['to', 'update(!n from 0)@a\nto = 1', [NAME]],
    ['top', 'top = top(rows, 1, 0)', [NAME, 'support.function']],
    ['Ærø', 'proc Ærø(a) { Ærø(a) }', ['entity.name.function', 'entity.name.function']],
    ['choose', 'choose { choose = 1 } or { choose x in choose }', [CONTROL, NAME, CONTROL, NAME]],
    ['or', 'choose { } or { x = a or b }\nor { }', [CONTROL, 'keyword.operator.wordlike', CONTROL]],
    [
      'always',
      'always { if always { x = 1 } while not  always { } } always {',
      [CONTROL, NAME, NAME, CONTROL],
    ],
    ['use', 'use "./a.klaim" use = 1 use "b"', [CONTROL, NAME, CONTROL]],
    ['test', 'test "a" { test = 1 } test “b” { }', [CONTROL, NAME, CONTROL]],
    ['eventually', 'x = 1 eventually { for x in eventually { } }', [CONTROL, NAME]],
    ['sleep', 'sleep(1) sleep = 1 proc sleep() { }', [OPERATION, NAME, 'entity.name.function']],
    ['proc', 'in(!p:proc)@a out(proc P())@a', ['support.type', 'storage.type']],
    ['n', 'out(proc P(len(n), n))@a proc P(n) { }', [NAME, NAME, 'variable.parameter']],
    ['1.5e3', 'x = 1.5e3', ['constant.numeric']],
    ['.', 'x = 1. y = 2', ['punctuation.terminator']],
    ['ms', 'x = 500ms', ['keyword.other.unit']],
    ['out', 'print(“out”, ”out”)', ['string.quoted.other.curly', 'string.quoted.other.curly']],
    ['“ // ”', 'print("“ // ”")', ['string.quoted.double']],
    ['\\u0041', 'print("\\u0041")', ['constant.character.escape']],
    ['\\q', 'print("\\q")', ['invalid.illegal.escape']],
    ['out', 'print("unclosed\nout(1)@a', [OPERATION]],
    ['out', '/*\nout\n*/ out(1)@a // out', ['comment.block', OPERATION]],
  ])('knows %s in %j', async (word, source, expected) => {
    expect(await scopesOf(word, source)).toEqual(expected);
  });

  test.each([...RESERVED_WORDS])('marks the reserved word %s', async (word) => {
    expect(await scopesOf(word, word)).toEqual([
      expect.stringMatching(/^(keyword|storage|constant|variable\.language)/),
    ]);
  });

  test.each([...FUNCTIONS.keys()])('marks the function %s', async (name) => {
    expect(await scopesOf(name, `${name}(1)`)).toEqual(['support.function']);
  });
});

describe('in Markdown', () => {
  const outs = (markdown) => scopesOf('out', markdown, 'text.html.markdown');

  test.each(['```', '~~~~'])(
    'a klaim block fenced by %s is highlighted, and nothing after it',
    async (fence) => {
      expect(await outs(`${fence}klaim\nout(1)@a\n\nout(2)@a /* unclosed\n${fence}\nout`)).toEqual([
        OPERATION,
        OPERATION,
        'text.html.markdown',
      ]);
    },
  );

  test('a block in another language is left alone', async () => {
    expect(await outs('```klaimed\nout\n```')).toEqual(['text.html.markdown']);
  });
});

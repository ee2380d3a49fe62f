import { expect, test } from 'vitest';
import configuration from '../../language-configuration.json' with { type: 'json' };

test('a word is a Unicode name, a number or a duration', () => {
  const { pattern, flags } = configuration.wordPattern;
  expect('in(!køen_1, 1.5s)@中文.nil'.match(new RegExp(pattern, `g${flags}`))).toEqual([
    'in',
    'køen_1',
    '1.5s',
    '中文',
    'nil',
  ]);
});

test.each([
  ['on end {', true],
  ['} else { // otherwise', true],
  ['if url == "http://a" {', true],
  ['xs = [', true],
  ['// proc P() {', false],
  ['print("{")', false],
  ['par { nil }', false],
])('the line after %j is indented: %s', (line, indented) => {
  expect(new RegExp(configuration.indentationRules.increaseIndentPattern).test(line)).toBe(indented);
});

import fc from 'fast-check';
import { SaxesParser } from 'saxes';
import { describe, expect, test } from 'vitest';
import { compile } from '../../server/src/compiler/compile.js';
import { analyseText } from '../../server/src/language/analysis.js';
import { TUPLE_ROWS } from '../../server/src/model/protocol.js';
import { arrange } from '../../server/src/picture/arrange.js';
import { standaloneSvg } from '../../server/src/picture/draw.js';
import { graphOf } from '../../server/src/picture/graph.js';
import { COORDINATION } from '../support/coordination.js';
import { CASES, EXAMPLES, programsIn } from '../support/files.js';
import { STREAMS } from '../support/streams.js';
import { SHAPES } from './programs.mjs';

const graphFor = (text) => graphOf(compile(analyseText(text)));

/** Throws unless the SVG is well-formed XML. */
function parsed(svg) {
  const [tags, texts] = [new Set(), []];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name }) => tags.add(name));
  parser.on('text', (text) => texts.push(text));
  parser.write(svg).close();
  return { tags, texts };
}

const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const boxBetween = (a, b) => ({
  x: Math.min(a.x, b.x),
  y: Math.min(a.y, b.y),
  width: Math.abs(a.x - b.x),
  height: Math.abs(a.y - b.y),
});
const grown = ({ x, y, width, height }, by) => ({
  x: x - by,
  y: y - by,
  width: width + 2 * by,
  height: height + 2 * by,
});

function expectTidy(text) {
  const graph = graphFor(text);
  const { bounds, nodes, routes, locations } = arrange(graph, TUPLE_ROWS.most);
  const cards = locations.map(({ box, rows }) => ({ ...box, height: box.height + rows * TUPLE_ROWS.height }));
  const boxes = [...nodes, ...cards];
  const runs = routes.flatMap(({ points }) =>
    points.slice(1).map((point, at) => boxBetween(points[at], point)),
  );
  const isInside = ({ x, y, width, height }) =>
    x >= bounds.x &&
    y >= bounds.y &&
    x + width <= bounds.x + bounds.width &&
    y + height <= bounds.y + bounds.height;
  const touches = (point, index) => overlap(boxBetween(point, point), grown(nodes[index], 1));

  expect({
    overlapping: boxes.filter((box, at) => boxes.slice(0, at).some((other) => overlap(box, other))),
    crossed: boxes.filter((box) => runs.some((run) => overlap(run, grown(box, -1)))),
    outside: [...boxes, ...runs].filter((box) => !isInside(box)),
    outOfOrder: nodes.filter((box, at) => at > 0 && box.y <= nodes[at - 1].y),
    loose: routes.filter(
      ({ stream, points }) => !touches(points[0], stream.from) || !touches(points.at(-1), stream.to),
    ),
  }).toEqual({ overlapping: [], crossed: [], outside: [], outOfOrder: [], loose: [] });
  expect(routes).toHaveLength(graph.streams.length);
}

describe('what is shown', () => {
  test('streams say which way they are, and their grouping', () => {
    const { streams, groups } = graphFor(`newloc(l)
      proc P() { update("k", !n from 0 to n + 1)@l }
      out(1)@l
      if inp(2)@l { print(1) } else { P() }
      par { eval(P())@l }`);
    expect(
      streams.map(({ from, to, kind, word, grouping }) => `${from}>${to} ${kind} ${word} ${grouping}`),
    ).toEqual([
      '0>1 next  shuffle',
      '1>2 next found global',
      '1>3 next else shuffle',
      '2>4 next  shuffle',
      '3>6 call calls fields(key)',
      '3>4 return on return shuffle',
      '4>5 start starts shuffle',
      '5>6 start starts fields(key)',
    ]);
    expect(groups.map(({ title, nodes }) => [title, nodes.at(-1).exit])).toEqual([
      ['main', 'then ends'],
      ['proc P()', 'then returns'],
    ]);
  });

  test('locations know their users, also those that are chosen at run time', () => {
    const { locations } = graphFor(`newloc(a) newloc(s:service) newloc(idle)
      proc P(where) { out(1)@where read(_)@self }
      out(1)@a in(_)@a rows = readall(_)@a update(1, !n from 0 to 1)@self out(1)@s P(a)`);
    expect(
      locations.map(({ name, kind, accesses }) => [
        name,
        kind,
        ...accesses.map(({ verb, index }) => `${verb} ${index}`),
      ]),
    ).toEqual([
      ['a', 'space', 'put 0', 'take 1', 'read 2'],
      ['s', 'service', 'put 4'],
      ['idle', 'space'],
      ['self', 'space', 'update 3'],
      ['any location', 'chosen at run time', 'put 6', 'read 7'],
    ]);
  });

  test('a choose has a way out for each block, and is joined to each of its locations once', () => {
    const { groups, streams, locations } = graphFor(`newloc(a) newloc(b) proc P() { print(1) }
      choose { in(1)@a } or { in(2)@a } or { read(!job)@b eval(job)@b } or { print(proc P()) }`);
    expect(groups[0].nodes[1].exit).toBe('blocks 1, 2 end');
    expect(streams.slice(1).map(({ from, to, word }) => `${from}>${to} ${word}`)).toEqual([
      '1>2 block 3',
      '1>3 block 4',
      '2>4 may start',
    ]);
    expect(locations.map(({ accesses }) => accesses.map(({ verb }) => verb))).toEqual([['take'], ['read']]);
  });

  test('in the block of an eval, self is the place of the eval', () => {
    const { locations } = graphFor(
      'newloc(a) eval { par { out(1)@self } eval { out(2)@self }@self }@a out(3)@self',
    );
    expect(locations.map(({ name, accesses }) => [name, accesses.map(({ index }) => index)])).toEqual([
      ['a', [3, 5]],
      ['self', [6]],
    ]);
  });

  test('an output shows its columns, and a trigger its clauses', () => {
    const graph = graphFor(STREAMS.text);
    expect(graph.groups.map(({ title, clauses, nodes }) => [title, ...clauses, nodes[0].kind])).toEqual([
      ['on input prices(item, price:number)', 'INPUTspout'],
      [
        'on input(item, ts:time)',
        'as e',
        'at n',
        'by t = ts late 5m',
        'per item',
        'after prices',
        'INPUTspout',
      ],
      ['on every(1d) at t', 'TICKspout'],
      ['on error(e)', 'ERRORspout'],
    ]);
    expect(parsed(standaloneSvg(graph)).texts).toEqual(
      expect.arrayContaining([
        'rows, output with the columns when and <b> & c; put by 4, 6 and 8',
        '<b> & c',
        '  after prices',
      ]),
    );
  });

  test('the far streams of one component share a caption', () => {
    const { routes } = arrange(graphFor(`choose { ${'print(1) '.repeat(20)} } or { x = 2 } or { x = 3 }`), 0);
    expect(routes.flatMap(({ caption }) => caption?.text ?? [])).toContain('block 2, block 3');
  });
});

describe('the layout', () => {
  const programs = [...programsIn(EXAMPLES), ...programsIn(CASES), COORDINATION, STREAMS].filter(
    ({ text }) => !analyseText(text).hasErrors,
  );

  test.for(programs)('is tidy for $name', ({ text }) => expectTidy(text));

  test.for(Object.keys(SHAPES))('is tidy for %s', (shape) => expectTidy(SHAPES[shape](200)));

  test('is tidy for any nesting of blocks', () => {
    const { block } = fc.letrec((tie) => ({
      block: fc.array(tie('statement'), { maxLength: 3 }).map((statements) => `{ ${statements.join(' ')} }`),
      statement: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom('out(1)@a', 'in(_)@b', 'print(1)', 'P()', 'eval(P())@a', 'eval(proc P())@a'),
        fc
          .tuple(fc.constantFrom('if true', 'while inp(_)@a', 'for _ in []', 'par'), tie('block'))
          .map((parts) => parts.join(' ')),
        fc
          .array(tie('block'), { minLength: 2, maxLength: 3 })
          .map((blocks) => `choose ${blocks.join(' or ')}`),
        fc.tuple(tie('block'), tie('block')).map(([yes, no]) => `if true ${yes} else ${no}`),
      ),
    }));
    fc.assert(fc.property(block, (body) => expectTidy(`newloc(a) newloc(b) proc P() ${body} P()`)));
  });

  test('does not depend on the words of a statement, nor on what was drawn before', () => {
    const boxesOf = (value) =>
      arrange(graphFor(`n = 1 while n > 0 { if n > 1 { print(${value}) } n = 0 }`), 0).nodes;
    const before = boxesOf('1');
    arrange(graphFor(SHAPES['loops and branches'](40)), 0);
    expect(boxesOf('"a much longer thing to say", n, n + 1')).toEqual(before);
  });
});

describe('the SVG', () => {
  const DRAWING_TAGS = ['svg', 'style', 'g', 'title', 'rect', 'path', 'circle', 'text', 'tspan'];

  test.for([
    ['<img src=x>', '<img src=x>'],
    ['](command:x)', '](command:x)'],
    ['${x} &amp; ]]>', '${x} &amp; ]]>'],
    ['a\u0001\u202Eb\uFFFF', 'a\\u0001\\u202eb\\uffff'],
    ['中文😀', '中文😀'],
  ])('keeps %j as text', ([written, shown]) => {
    const { tags, texts } = parsed(
      standaloneSvg(graphFor(`newloc(s:service "${written}") out("${written}")@s`)),
    );
    expect(DRAWING_TAGS).toEqual(expect.arrayContaining([...tags]));
    expect(texts).toContainEqual(expect.stringContaining(`OUTspout("${shown}", s)`));
    expect(texts).toContainEqual(expect.stringContaining(`service ${shown}`));
  });

  test('cuts a long label to its box, by the width of its characters', () => {
    const { texts } = parsed(standaloneSvg(graphFor(`print("${'中'.repeat(100_000)}")`)));
    expect(texts).toContain(`("${'中'.repeat(11)}…`);
    expect(texts.join('').length).toBeLessThan(10_000);
  });

  test.for(['', 'newloc(alone)', 'proc Empty() {}'])('is well-formed for %j', (text) => {
    const svg = standaloneSvg(graphFor(text));
    expect(parsed(svg).tags).toContain('svg');
    expect(svg).not.toMatch(/NaN|Infinity|undefined|var\(/);
  });
});

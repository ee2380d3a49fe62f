// node test/picture/measure.mjs times the built language server's drawings, and the hovers that are asked for meanwhile.
import { SHAPES } from './programs.mjs';
import { serving } from './server.mjs';

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const median = (times) => Math.round(times.sort((a, b) => a - b)[times.length >> 1]);

console.log('| Shape | Size | Drawing | A hover meanwhile |\n| --- | --- | --- | --- |');
for (const [name, programOf] of Object.entries(SHAPES)) {
  for (const size of [500, 1000]) {
    const { draw, hover, close } = await serving(programOf(size));
    const [drawings, hovers] = [[], []];
    while (drawings.length < 5) {
      const [drawing, meanwhile] = await Promise.all([timed(draw), timed(hover)]);
      drawings.push(drawing);
      hovers.push(meanwhile);
    }
    close();
    console.log(`| ${name} | ${size} | ${median(drawings)} ms | ${median(hovers)} ms |`);
  }
}

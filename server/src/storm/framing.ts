import type { Readable } from 'node:stream';
import { asciiJson } from './ascii.js';

export function frame(message: object): string {
  return `${asciiJson(message)}\nend\n`;
}

/** Each message is JSON, then a line that says `end`. Every character is looked at once. */
export function readFrames(input: Readable, receive: (message: unknown) => void): void {
  let message = '';
  let line = '';
  input.setEncoding('utf8').on('data', (chunk: string) => {
    const pieces = chunk.split('\n');
    const unfinished = pieces.pop() ?? '';
    for (const piece of pieces) {
      const whole = line + piece;
      line = '';
      if (whole !== 'end') {
        message += whole;
        continue;
      }
      const parsed: unknown = JSON.parse(message);
      message = '';
      receive(parsed);
    }
    line += unfinished;
  });
}

import { OptionError } from '../../model/errors.js';
import { inputName } from '../../semantics/arrivals.js';
import type { Program } from '../../semantics/program.js';
import { isAwaited } from '../input/open-sources.js';
import { readingOf, type InputOptions } from '../input/options.js';
import { isTopicUrl, topicAddress } from './address.js';
import type { TopicOptions } from './partition-source.js';
import type { TopicInput } from './plan.js';

/** With the attempt that is under way, the message comes within a minute. */
const PATIENCE_SECONDS = 40;

/** The inputs that are given as topics, once `openSources` has checked their names. No broker is asked yet. */
export function topicInputs(program: Program, options: InputOptions): TopicInput[] {
  const all = program.triggers('input');
  return [...options.inputs].flatMap(([input, given]) => {
    const texts = [given].flat();
    const [address] = texts.filter(isTopicUrl).map(topicAddress);
    if (!address) return [];
    const { url } = address;
    if (texts.length > 1)
      throw new OptionError(
        'input',
        `${url} has to be the only --input of its trigger. Give the others another name.`,
      );
    const triggers = all.filter((trigger) => inputName(trigger) === input);
    const { format, encoding, decimal } = readingOf(options, input);
    if (format === 'csv' || format === 'tsv')
      throw new OptionError(
        'inputFormat',
        `The messages of ${url} can be read as json or text, not as ${format}. To give one input a format, write --input-format NAME=${format}.`,
      );
    const wide = format === 'text' && triggers.find(({ operation }) => operation.parameters.length > 1);
    if (wide)
      throw new OptionError(
        'inputFormat',
        `The messages of ${url} are read as text, but the trigger on line ${wide.span.line} has more than one parameter.`,
      );
    const isFollowed = options.follow === true && !isAwaited(input, all);
    const line = triggers[0]?.span.line as number;
    return [{ ...address, input, line, reading: { format, encoding, decimal }, isFollowed }];
  });
}

/** How a command reads a topic while its user waits. */
export function commandOptions({ url }: TopicInput, onNotice: InputOptions['onNotice']): TopicOptions {
  return {
    patienceMs: PATIENCE_SECONDS * 1000,
    onNotice,
    onTrouble: (message) =>
      onNotice?.(
        message === undefined
          ? `${url} can be read again.`
          : `${message} Trying again for up to ${PATIENCE_SECONDS} seconds.`,
      ),
  };
}

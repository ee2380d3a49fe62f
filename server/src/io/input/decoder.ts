import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';

type Decoders = Record<'lenient' | 'strict', InstanceType<typeof TextDecoder>>;

/** Turns the bytes of one file into text. Bytes that are not valid become U+FFFD, so that later lines can be read. */
export class Decoder {
  private decoders: Decoders | undefined;
  /** Set once a byte was not valid. Until then, U+FFFD is a character like any other. */
  private flaw: string | undefined;

  constructor(private readonly encoding = 'utf-8') {}

  /** Without a chunk, the file has ended. */
  decode(chunk?: Uint8Array): string {
    if (!this.decoders) {
      const encoding = (chunk && getBOMEncoding(chunk)) ?? this.encoding;
      this.decoders = {
        lenient: new TextDecoder(encoding),
        strict: new TextDecoder(encoding, { fatal: true }),
      };
    }
    const { lenient, strict } = this.decoders;
    const options = { stream: chunk !== undefined };
    try {
      if (!this.flaw) strict.decode(chunk, options);
    } catch {
      this.flaw = `this line is not valid ${strict.encoding.toUpperCase()}. Name the file's encoding, as in --encoding windows-1252`;
    }
    return lenient.decode(chunk, options);
  }

  /** Why this part of the text cannot be trusted, if so. */
  flawIn(text: string): string | undefined {
    return this.flaw !== undefined && text.includes('\uFFFD') ? this.flaw : undefined;
  }
}

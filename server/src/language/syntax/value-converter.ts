import type { CstNode, ValueConverter, ValueType } from 'langium';
import { isName } from './tokens.js';

/** Literals stay as written (see literals.ts). Names are normalised, so that both spellings of `é` are one. */
export class KlaimValueConverter implements ValueConverter {
  convert(input: string, _node: CstNode): ValueType {
    return isName(input) ? input.normalize('NFC') : input;
  }
}
